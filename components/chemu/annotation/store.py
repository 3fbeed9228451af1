"""The pool, its labels and the LLM's replies, in one SQLite file. Every write is whole or undone."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from chemu.annotation.sentences import Labelled, tokenize
from chemu.schema import Mention

FORMAT_VERSION = 1
FILE = "annotation.sqlite"
HELD_OUT, SEEDS = -1, 0

Author = Literal["rule", "model", "person"]

_SCHEMA = f"""
BEGIN;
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
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Labelling(NamedTuple):
    """All the spans of one sentence, by one author."""

    author: Author
    name: str
    mentions: tuple[Mention, ...]


class Answer(NamedTuple):
    """An annotator's labelling, or why there is none. `dropped` counts the spans that are not in the text."""

    labelling: Labelling | None
    failure: str | None = None
    dropped: int = 0


class Item(NamedTuple):
    """A sentence. `round` is None while it is in the pool, and `history` has its labellings, oldest first."""

    id: int
    text: str
    source: str
    tokens: int
    round: int | None
    chosen_by: str | None
    failure: str | None
    dropped: int
    history: list[Labelling]

    @property
    def labelling(self) -> Labelling | None:
        """A person's latest, whatever came after it. A rule's counts only while the sentence is a seed."""
        valid = [each for each in self.history if each.author != "rule" or self.round == SEEDS]
        return max(reversed(valid), key=lambda each: each.author == "person", default=None)

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.text, self.labelling.mentions if self.labelling else ())


class Store:
    """Threads may share it."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder, self._lock = folder, threading.RLock()
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        elif not (folder / FILE).exists():
            raise ValueError(f"{folder}: there is no {FILE} here. Begin with: chemu annotate init")
        self._database = sqlite3.connect(folder / FILE, check_same_thread=False, isolation_level=None)
        ((version,),) = self.query("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise ValueError(f"{folder / FILE} is in format {version}: upgrade en_chemu_trf to open it")
        if not version:
            self._database.executescript(_SCHEMA)

    def query(self, statement: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()

    def insert(self, statement: str, *values: Any) -> int:
        """Returns the new row's id."""
        with self._lock:
            return self._database.execute(statement, values).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def fact(self, name: str, default: Any = None) -> Any:
        rows = self.query("SELECT value FROM facts WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def set_fact(self, name: str, value: Any) -> None:
        self.query("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    def add(self, text: str, source: str) -> int:
        """Returns the sentence's id. A sentence is held once."""
        for (id,) in self.query("SELECT id FROM sentences WHERE text = ?", text):
            return id
        row = text, source.encode(errors="replace").decode(), len(tokenize(text))
        return self.insert("INSERT INTO sentences (text, source, tokens) VALUES (?, ?, ?)", *row)

    def choose(self, ids: Iterable[int], round: int | None, chosen_by: str | None) -> None:
        for id in ids:
            self.query("UPDATE sentences SET round = ?, chosen_by = ? WHERE id = ?", round, chosen_by, id)

    def label(self, id: int, labelling: Labelling) -> None:
        row = id, labelling.author, labelling.name, json.dumps(labelling.mentions)
        self.query("INSERT INTO labels (sentence, author, name, spans) VALUES (?, ?, ?, ?)", *row)

    def answer(self, id: int, answer: Answer) -> None:
        with self.transaction():
            self.query("UPDATE sentences SET failure = ?, dropped = ? WHERE id = ?", answer.failure, answer.dropped, id)
            if answer.labelling:
                self.label(id, answer.labelling)

    def forget_failures(self) -> None:
        with self.transaction():
            self.query("UPDATE sentences SET failure = NULL")
            self.query("DELETE FROM replies WHERE NOT usable")

    def items(self, first: int | None = None, last: int | None = None) -> list[Item]:
        """Those of the rounds from `first` to `last`, or every sentence."""
        where, bounds = ("", ()) if first is None else ("WHERE round BETWEEN ? AND ?", (first, last))
        items = {row[0]: Item(*row, history=[]) for row in self.query(f"SELECT * FROM sentences {where}", *bounds)}  # type: ignore[misc]
        for id, author, name, spans in self.query("SELECT sentence, author, name, spans FROM labels ORDER BY id"):
            if id in items:
                mentions = tuple(Mention(*span) for span in json.loads(spans))
                items[id].history.append(Labelling(author, name, mentions))
        return list(items.values())

    def pool(self) -> dict[int, str]:
        return dict(self.query("SELECT id, text FROM sentences WHERE round IS NULL"))

    def labelled(self, last_round: int) -> list[Item]:
        """What a student learns from after that round."""
        return [item for item in self.items(SEEDS, last_round) if item.labelling]

    def unchosen(self, last_round: int) -> list[str]:
        """The pool as it was after that round."""
        rows = self.query("SELECT text FROM sentences WHERE round IS NULL OR round > ? ORDER BY id", last_round)
        return [text for (text,) in rows]

    def held_out(self) -> list[Labelled]:
        return [item.labelled for item in self.items(HELD_OUT, HELD_OUT) if item.labelling]

    @property
    def last_round(self) -> int:
        return max(SEEDS, self.query("SELECT max(round) FROM sentences")[0][0] or SEEDS)
