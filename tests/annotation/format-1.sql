-- A store as format 1 wrote it. Later versions must open it, so it is never edited.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY, text TEXT UNIQUE NOT NULL, source TEXT NOT NULL, tokens INTEGER NOT NULL,
    round INTEGER, chosen_by TEXT, failure TEXT, dropped INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE labels (
    id INTEGER PRIMARY KEY, sentence INTEGER NOT NULL REFERENCES sentences, author TEXT NOT NULL, name TEXT NOT NULL,
    spans TEXT NOT NULL, time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE replies (request TEXT PRIMARY KEY, content TEXT NOT NULL, fault TEXT, usable INTEGER NOT NULL DEFAULT 1);
CREATE TABLE calls (id INTEGER PRIMARY KEY, tokens INTEGER NOT NULL, cost REAL NOT NULL);
PRAGMA user_version = 1;
INSERT INTO facts VALUES
    ('task', '{"labels": {"TOOL": "a tool"}, "language": "en", "model": null, "parser": null, "prompts": {}}'),
    ('options', '{"rounds": 1, "size": 1}');
INSERT INTO sentences VALUES
    (1, 'Heat the sealed tube.', 'notes', 5, 0, 'rules', NULL, 0),
    (2, 'Dry it in an oven.', 'notes', 6, 1, 'entropy', NULL, 1),
    (3, 'Stir it.', 'notes', 3, NULL, NULL, NULL, 0);
INSERT INTO labels (sentence, author, name, spans) VALUES
    (1, 'rule', 'rules.jsonl', '[[16, 20, "TOOL"]]'),
    (1, 'person', '', '[[9, 20, "TOOL"]]'),
    (2, 'model', 'some-model', '[[13, 17, "TOOL"]]');
INSERT INTO calls VALUES (1, 100, 0.0);
