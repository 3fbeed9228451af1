import json
from pathlib import Path

import pytest
import spacy
from spacy.training import Example

from chemu.annotation.rules import RuleAnnotator, read_rules
from chemu.annotation.task import read_task

SENTENCE = "Heat a large steel bomb"
TREE = [
    {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"DEP": "ROOT"}},
    {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "thing", "RIGHT_ATTRS": {"DEP": "dobj"}},
]


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    """The folder of a real parser that knows one sentence."""
    spacy.util.fix_random_seed(0)
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("parser")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    gold = {"heads": [0, 4, 4, 4, 0], "deps": ["ROOT", "det", "amod", "compound", "dobj"]}
    examples = [Example.from_dict(nlp.make_doc(SENTENCE), gold)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(25):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(folder)
    return str(folder)


@pytest.fixture
def matches(tmp_path):
    def run(text, *rules, parser=None, language="en"):
        file = tmp_path / "rules.jsonl"
        file.write_text(
            "\n".join(each if isinstance(each, str) else json.dumps({"label": "A"} | each) for each in rules)
        )
        ((_, mentions),) = RuleAnnotator("", read_rules(file, ["A", "B"]), parser, language)([text])
        return [(text[start:end], label) for start, end, label in mentions]

    return run


def test_the_longest_match_wins_and_then_the_first_rule(matches):
    bath = {"pattern": [{"IS_ALPHA": True}, {"LOWER": "bath"}]}
    rules = {"label": "B", "phrases": ["bath", "Flask"]}, bath, {"pattern": "flask"}
    assert matches("A flask in an oil bath", *rules) == [("flask", "B"), ("oil bath", "A")]


def test_phrases_match_any_typography_and_chinese_by_character(matches):
    assert matches("a Dean–Stark trap", {"phrases": ["dean-stark trap"]}) == [("Dean–Stark trap", "A")]
    assert matches("研制出单光子探测器。", {"phrases": ["探测器"]}, language="zh") == [("探测器", "A")]


@pytest.mark.parametrize(
    ("options", "span"),
    [({}, SENTENCE), ({"span": ["thing"]}, "bomb"), ({"span": ["thing"], "extend": ["compound"]}, "steel bomb")],
)
def test_a_dependency_pattern_spans_its_nodes_and_their_modifiers(matches, parser, options, span):
    assert matches(SENTENCE, {"dependency": TREE, **options}, parser=parser) == [(span, "A")]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"dependency": TREE}, "needs a parser"),
        ({"pattern": [{"pos": "NOUN"}]}, "needs a parser"),
        ({"pattern": [{"COLOUR": "red"}]}, "COLOUR"),
        ({"pattern": [{"TEXT": {"REGEX": "("}}]}, "unterminated"),
        ({"phrases": []}, "is empty"),
        ({"phrases": [3]}, "list of texts"),
        ({"phrases": ["x"], "label": "C"}, "'C' is not one of A, B"),
        ({"phrases": ["x"], "span": ["y"]}, 'has no "span"'),
        ({"dependency": TREE, "span": ["nothing"]}, "no RIGHT_ID"),
        ("{'label': 'A'}", "not JSON"),
    ],
)
def test_a_faulty_rule_is_named_by_its_line(matches, rule, message):
    with pytest.raises(ValueError, match=rf"(?s)line 3: .*{message}"):
        matches("text", {"phrases": ["text"]}, "", rule)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(tmp_path, examples, encoding):
    originals = examples / "science-zh/labels.toml", examples / "science-zh/parsed-rules.jsonl"
    for file in originals:
        (tmp_path / file.name).write_text(file.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    task = read_task(originals[0])
    assert read_task(tmp_path / "labels.toml") == task
    assert read_rules(tmp_path / "parsed-rules.jsonl", task.labels) == read_rules(originals[1], task.labels)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('TOOL = "a tool"', "needs the line [labels]"),
        ("[labels]\nTOOL: a tool", "not TOML"),
        ('[labels]\nTOOL = ""', "TOOL needs a text"),
        ('[labels]\n"A TOOL" = "a tool"', "'A TOOL' must be"),
        ('[labels]\nTOOL = "a tool"\nlanguage = "zh"', "goes above [labels]"),
        ('language = "Chinese"\n[labels]\nTOOL = "a tool"', "no language 'Chinese'"),
        ('[labels]\nTOOL = "a tool"\n[prompts]\ndetect = "Any?"', "must hold {text}"),
    ],
)
def test_a_faulty_labels_file_is_refused_before_anything_is_written(annotate, content, message):
    Path("labels.toml").write_text(content)
    assert message in annotate("init", "work", "labels.toml", status=1)
    assert not Path("work").exists()


def test_seeds_are_mostly_matches_and_are_drawn_afresh_for_new_rules(annotate, seeded, exported):
    assert [(each["author"], each["name"]) for each in exported()] == [("rule", "rules.jsonl")] * 10
    assert sum(bool(each["spans"]) for each in exported()) == 8
    Path("new.jsonl").write_text('{"label": "EQUIPMENT", "phrases": ["ball mill"]}')
    annotate("seed", seeded, "new.jsonl")
    assert [span["text"] for each in exported() for span in each["spans"]] == ["ball mill"]


def test_the_pool_is_a_stable_sample_and_says_what_it_left_out(annotate, examples):
    Path("long.txt").write_text("ACGT " * 1000)
    for _ in range(2):
        task = examples / "equipment"
        output = annotate("init", "work", task / "labels.toml", task / "pool", "long.txt", "--pool-size", 50)
        assert "3,000 characters, left out: 1" in output
        assert "left out at random: 6" in output
        assert "50 sentences in the pool" in output
