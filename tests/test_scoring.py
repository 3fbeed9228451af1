from chemu.schema import Annotation, Link, Mention
from chemu.scoring import Counts, score

STEP, WATER, BRINE = Mention(0, 5, "WORKUP"), Mention(10, 15, "SOLVENT"), Mention(16, 21, "SOLVENT")
GOLD = Annotation("", "", [STEP, WATER, BRINE], [Link(STEP, WATER, "ARG1"), Link(STEP, BRINE, "ARG1")])


def test_a_span_over_two_gold_spans_matches_one_and_only_when_relaxed():
    both = Mention(10, 21, "SOLVENT")
    pairs = [(Annotation("", "", [STEP, both], [Link(STEP, both, "ARG1")]), GOLD)]
    assert score(pairs) == {
        "entity": {"SOLVENT": Counts(0, 1, 2)},
        "trigger": {"WORKUP": Counts(1, 1, 1)},
        "event": {"ARG1": Counts(0, 1, 2)},
    }
    relaxed = score(pairs, relaxed=True)
    assert relaxed["entity"]["SOLVENT"] == relaxed["event"]["ARG1"] == Counts(1, 1, 2)


def test_an_event_needs_the_labels_of_its_spans():
    step = STEP._replace(label="REACTION_STEP")
    found = Annotation("", "", [step, WATER], [Link(step, WATER, "ARG1")])
    assert score([(found, GOLD)], relaxed=True)["event"]["ARG1"].right == 0


def test_relaxed_matching_takes_the_best_pairing():
    found = Annotation("", "", [Mention(10, 18, "SOLVENT"), Mention(11, 12, "SOLVENT")])
    assert score([(found, GOLD)], relaxed=True)["entity"]["SOLVENT"].f1 == 1
