import json
from dataclasses import replace
from pathlib import Path

import pytest

from chemu.formats.brat import read_brat, write_brat
from chemu.schema import ENTITY_LABELS, TRIGGER_LABELS, Annotation, Link, Mention

DEMO = Path(__file__).parents[2] / "corpus/demo"
STIRRED, WATER, TIME = Mention(0, 7, "REACTION_STEP"), Mention(11, 21, "SOLVENT"), Mention(26, 29, "TIME")
GOLD = Annotation(
    "a",
    "Stirred in cold water for 2 h.",
    [STIRRED, WATER, TIME],
    [Link(STIRRED, WATER, "ARG1"), Link(STIRRED, TIME, "ARGM")],
)


def save(folder, *annotations):
    for annotation in annotations:
        write_brat(annotation, Path(folder))


def test_exact_and_relaxed_scores(chemu):
    water = WATER._replace(start=16)
    save("gold", GOLD)
    save("found", replace(GOLD, mentions=[STIRRED, water, TIME], links=[Link(STIRRED, water, "ARG1")]))
    status, out, errors = chemu("evaluate", "gold", "--predicted", "found", "--json")
    report = json.loads(out)
    assert (status, errors) == (0, [])
    assert [report["exact"][kind]["f1"] for kind in ("entity", "trigger", "event")] == [50, 100, 0]
    assert [report["relaxed"]["event"][name] for name in ("precision", "recall", "f1")] == [100, 50, 66.67]
    table = [line.split() for line in chemu("evaluate", "gold", "--predicted", "found")[1].splitlines()]
    assert ["SOLVENT", "1", "1", "0.00", "0.00", "0.00", "100.00", "100.00", "100.00"] in table


def test_unusable_predictions_are_said_and_count_as_missed(chemu):
    save("gold", *(replace(GOLD, id=id) for id in "abcd"))
    save("found", GOLD, replace(GOLD, id="b", text=GOLD.text.replace("2", "3")), replace(GOLD, id="e"))
    Path("gold/unlabelled.txt").touch()
    _, out, errors = chemu("evaluate", "gold", "--predicted", "found", "--json")
    assert json.loads(out)["exact"]["entity"]["recall"] == 25
    expected = (
        "without an .ann",
        "b: the prediction's text differs",
        "c: no prediction",
        "d: no prediction",
        "e: no gold",
    )
    assert all(words in line for words, line in zip(expected, errors, strict=True))


def test_what_the_pipeline_cannot_represent_still_counts(chemu):
    save("gold", replace(GOLD, mentions=[*GOLD.mentions, WATER._replace(start=16)]))
    _, out, [note] = chemu("evaluate", "gold", "--json")
    assert "spans that overlap a longer one: 1" in note
    assert json.loads(out)["exact"]["entity"]["gold"] == 3


def test_extracted_brat_files_score_as_the_model_does(chemu):
    for folder, gold in zip(("one", "two"), read_brat(DEMO / "dev"), strict=False):
        save("gold", replace(gold, id=f"{folder}/same"))
    assert chemu("extract", "gold", "--format", "brat", "-o", "found") == (0, "", [])
    direct = chemu("evaluate", "gold", "--json")
    assert direct == chemu("evaluate", "gold", "--predicted", "found", "--json")
    assert json.loads(direct[1])["exact"]["event"]["f1"] > 70


def test_missing_gold(chemu):
    assert chemu("evaluate", "nowhere") == (1, "", ["chemu: nowhere: no such file or folder"])


@pytest.mark.parametrize("part", ["train", "dev"])
def test_the_demo_corpus_has_every_label(part):
    golds = read_brat(DEMO / part)
    assert {mention.label for gold in golds for mention in gold.mentions} == {*ENTITY_LABELS, *TRIGGER_LABELS}
    assert {link.label for gold in golds for link in gold.links} == {"ARG1", "ARGM"}
