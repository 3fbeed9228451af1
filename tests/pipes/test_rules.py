import numpy
import pytest
import spacy
from spacy.training import Example

from chemu import results
from chemu.pipes.similarity_fix import Doubt
from chemu.schema import Link, Mention
from chemu.training.thresholds import fit_thresholds


@pytest.fixture
def blank():
    return spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "chemu.Tokenizer.v1"}}})


def labelled(nlp, text, labels):
    """A Doc in which the first phrase is a trigger linked to all the others."""
    doc = nlp.make_doc(text)
    trigger, *arguments = (
        Mention(text.index(phrase), text.index(phrase) + len(phrase), label) for phrase, label in labels.items()
    )
    results.set_mentions(doc, dict.fromkeys([trigger, *arguments], 0.75))
    results.set_links(doc, {Link(trigger, argument, "ARG1"): 0.9 for argument in arguments})
    return doc


@pytest.mark.parametrize(("last", "label"), [("YIELD_PERCENT", "REACTION_STEP"), ("TIME", "WORKUP")])
def test_workup_fix(blank, last, label):
    labels = {"gave": "WORKUP", "phenol": "REACTION_PRODUCT", "1 g": "YIELD_OTHER", "80%": last}
    doc = blank.add_pipe("workup_fix")(labelled(blank, "Drying gave phenol (1 g, 80%).", labels))
    assert (doc.ents[0].label_, doc.ents[0]._.score) == (label, 0.75)
    assert [relation.trigger for relation in doc._.relations] == [doc.ents[0]] * 3


def test_span_normalizer_learns_only_what_the_data_agrees_on(blank):
    references = [labelled(blank, "It was taken up in water.", {"taken up": "WORKUP"})] * 5
    references += [
        labelled(blank, "It was filtered off.", {phrase: "WORKUP"}) for phrase in ["filtered", "filtered off"] * 5
    ]
    normalizer = blank.add_pipe("span_normalizer")
    normalizer.initialize(lambda: [Example(doc, doc) for doc in references])
    normalizer = blank.create_pipe("span_normalizer").from_bytes(normalizer.to_bytes())

    def fixed(text, phrase, others=()):
        doc = normalizer(labelled(blank, text, {phrase: "WORKUP", "ether": "SOLVENT", **dict(others)}))
        assert doc._.relations[0].trigger == doc.ents[0]
        return doc.ents[0].text

    assert fixed("Taken\nup in ether", "Taken") == "Taken\nup"
    assert fixed("taken up in ether", "taken up in") == "taken up"
    assert fixed("taken from ether", "taken") == "taken"
    assert fixed("taken up in ether", "taken", {"up": "TIME"}) == "taken"
    assert fixed("filtered off with ether", "filtered") == "filtered"
    assert fixed("filtered off with ether", "filtered off") == "filtered off"


def test_span_normalizer_puts_the_users_entries_first(blank):
    normalizer = blank.add_pipe("span_normalizer", config={"entries": [["WORKUP", "taken", "taken up"]]})
    normalizer.initialize(lambda: [Example(doc, doc) for doc in [labelled(blank, "taken up", {"taken": "WORKUP"})] * 5])
    for found in ("taken", "taken up"):
        assert normalizer(labelled(blank, "taken up", {found: "WORKUP"})).ents[0].text == "taken up"
    with pytest.raises(ValueError, match="move by 3"):
        blank.create_pipe("span_normalizer", config={"entries": [["TEMPERATURE", "0", "0 to 5 °C"]]})
    with pytest.raises(ValueError, match="one end moved"):
        blank.create_pipe("span_normalizer", config={"entries": [["WORKUP", "taken", "dissolved"]]})


@pytest.mark.parametrize(
    ("name", "tagged", "rival", "expected"),
    [
        ("4-chlorobenzoyl chloride", "REAGENT_CATALYST", 0.4, "STARTING_MATERIAL"),
        ("4-chlorobenzoyl chloride", "REAGENT_CATALYST", 0.01, "REAGENT_CATALYST"),
        ("sodium hydride", "STARTING_MATERIAL", 0.4, "REAGENT_CATALYST"),
        ("sodium hydride", "REAGENT_CATALYST", 0.4, "REAGENT_CATALYST"),
        ("the amine", "STARTING_MATERIAL", 0.4, "STARTING_MATERIAL"),
    ],
)
def test_similarity_fix(blank, name, tagged, rival, expected):
    labels = {"Adding": "REACTION_STEP", name: tagged, "methyl 4-chlorobenzoate": "REACTION_PRODUCT"}
    doc = labelled(blank, f"Adding {name} gave methyl 4-chlorobenzoate.", labels)
    roles = ("STARTING_MATERIAL", "REAGENT_CATALYST")
    doc._.tag_probabilities = {
        f"B-{role}": numpy.full(len(doc), 1 - rival if role == tagged else rival) for role in roles
    }
    blank.add_pipe("similarity_fix")(doc)
    assert doc.ents[1].label_ == doc._.relations[0].argument.label_ == expected


def test_thresholds_change_only_what_the_evidence_supports():
    reagent = Mention(0, 1, "REAGENT_CATALYST")
    alike, unlike = Doubt(reagent, 0.35, 0.45, 0.75), Doubt(reagent, 0.35, 0.2, 0.4)
    fitted = fit_thresholds([(alike, 1), (unlike, -2)])
    assert fitted["doubt"] == 0.3
    assert [doubt.is_wrong(fitted["similar"], fitted["dissimilar"]) for doubt in (alike, unlike)] == [True, False]
    assert fit_thresholds([(alike, -2)])["similar"] == [2, 2]
