import random
import re

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, DocBin

from chemu import results
from chemu.schema import COLORS, ENTITY_LABELS, TRIGGER_LABELS
from chemu.text.normal_form import normal_form

TEXT = (
    "To a solution of 4-fluoro-2-methylaniline (1.25 g, 10.0 mmol) in dichloromethane (20 mL) was added "
    "triethylamine (2.1 mL). The mixture was stirred at 25 °C for 2 h. The organic layer was washed with brine and "
    "purified by chromatography to give N-(4-fluoro-2-methylphenyl)acetamide (1.50 g, 90%)."
)
NEURAL = ["transformer", "context_ner", "relations"]


def summary(doc):
    entities = [(normal_form(span.text), span.label_, round(span._.score, 2)) for span in doc.ents]
    return entities, [(normal_form(r.trigger.text), normal_form(r.argument.text), r.label) for r in doc._.relations]


def test_entities_and_events(nlp):
    entities, events = summary(nlp(TEXT))
    assert {entity[:2] for entity in entities} >= {
        ("4-fluoro-2-methylaniline", "STARTING_MATERIAL"),
        ("dichloromethane", "SOLVENT"),
        ("triethylamine", "REAGENT_CATALYST"),
        ("25 °C", "TEMPERATURE"),
        ("washed", "WORKUP"),
        ("N-(4-fluoro-2-methylphenyl)acetamide", "REACTION_PRODUCT"),
        ("90%", "YIELD_PERCENT"),
    }
    assert all(0 < score <= 1 for *_, score in entities)
    assert set(events) >= {("stirred", "2 h", "ARGM"), ("washed", "brine", "ARG1"), ("give", "1.50 g", "ARGM")}
    assert set(nlp.get_pipe("context_ner").labels) == {*ENTITY_LABELS, *TRIGGER_LABELS}


def test_retyping_changes_nothing(nlp):
    chance, clean = random.Random(0), summary(nlp(TEXT))
    retypings = {
        " ": ["\u00a0", "  ", "\t"],
        "-": ["\u2010", "\u2011", "-\r\n"],
        "fi": ["ﬁ"],
        "°C": ["℃"],
        "yl(?=[a-z])": ["yl\u00ad"],
    }
    for _ in range(5):
        text = "\ufeff" + TEXT
        for old, new in retypings.items():
            text = re.sub(old, lambda match, new=new: chance.choice([match[0], *new]), text)
        doc = nlp(text)
        assert doc.text == text
        assert summary(doc) == clean


def test_a_result_does_not_depend_on_its_batch(nlp, demo):
    texts = [TEXT, "", " \n", *(gold.text for gold in demo[:3])]
    assert [summary(doc) for doc in nlp.pipe(texts)] == [summary(nlp(text)) for text in texts]
    assert summary(nlp("")) == ([], [])


def test_two_processes(nlp):
    expected = summary(nlp(TEXT))
    assert [summary(doc) for doc in nlp.pipe([TEXT] * 4, n_process=2, batch_size=1)] == [expected] * 4


def test_a_doc_works_as_spacy_users_expect(nlp):
    doc = nlp(TEXT)
    assert not doc.has_vector
    assert doc[4:].as_doc().text == doc[4:].text


def test_docbin_keeps_results_and_no_tensors(nlp):
    doc = nlp(TEXT)
    assert doc._.trf_data is None and doc._.tag_probabilities is None
    (kept,) = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert summary(kept) == summary(doc)
    (bare,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    for read in (lambda: bare._.relations, lambda: bare.ents[0]._.score):
        with pytest.raises(results.MissingResultError, match="store_user_data"):
            read()


def test_results_from_a_newer_format_are_refused(nlp):
    doc = nlp(TEXT)
    doc.user_data["chemu.relations"]["version"] += 1
    with pytest.raises(ValueError, match="upgrade"):
        _ = doc._.relations


def test_results_survive_merged_tokens(nlp):
    assert summary(nlp.create_pipe("merge_entities")(nlp(TEXT))) == summary(nlp(TEXT))


def test_to_disk_and_sourcing(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert summary(loaded(TEXT)) == summary(nlp(TEXT))
    assert loaded.max_length == 10_000_000
    other = spacy.blank("en", vocab=loaded.vocab, config={"nlp": {"tokenizer": {"@tokenizers": "chemu.Tokenizer.v1"}}})
    for name in NEURAL:
        other.add_pipe(name, source=loaded)
    assert summary(other(TEXT)) == summary(nlp(TEXT))


@pytest.mark.parametrize(
    ("missing", "reader"),
    [
        ("transformer", "context_ner"),
        *(("context_ner", name) for name in ("relations", "similarity_fix", "span_normalizer")),
        ("relations", "workup_fix"),
    ],
)
def test_a_missing_input_is_named(nlp, missing, reader):
    enabled = {*NEURAL[: NEURAL.index(missing)], reader}
    with pytest.raises(ValueError, match=f"'{missing}' component"):
        nlp(TEXT, disable=set(nlp.pipe_names) - enabled)


def test_windows_that_skip_text(nlp):
    skipped = "The residue was washed with water (5 mL) and dried over sodium sulfate.\n"
    doc = nlp.make_doc(f"{skipped}{TEXT}\n{skipped}{TEXT}\n{skipped}")
    starts = [match.start() for match in re.finditer(re.escape(TEXT), doc.text)]
    doc.spans["procedures"] = [doc.char_span(start, start + len(TEXT)) for start in starts]
    entities, events = summary(nlp(TEXT))
    assert summary(nlp(doc)) == (entities * 2, events * 2)


def test_nothing_is_read_where_there_is_no_procedure(nlp):
    doc = nlp.make_doc(TEXT)
    doc.spans["procedures"] = []
    assert summary(nlp(doc)) == ([], [])


def test_a_name_longer_than_a_window_is_read_whole():
    small = spacy.load("en_chemu_trf", config={"components.transformer.model.window": 96}, enable=NEURAL)
    name = "4-" + "(2-methylphenoxy)-3-" * 20 + "fluorobenzoic acid"
    doc = small(f"To a solution of {name} (1.2 g) in THF (5 mL) was added sodium hydride. It was stirred for 2 h.")
    assert doc._.trf_data.align.lengths.all()
    assert sum(len(span.text) for span in doc.ents if span.start_char < len(name)) > 0.9 * len(name)
    assert doc.ents[-1].text == "2 h"


def test_a_long_text_in_one_piece_has_events_throughout(nlp):
    doc = nlp(" ".join([TEXT] * 30), disable=["procedures"])
    events = [(r.trigger.text, r.argument.text) for r in doc._.relations]
    assert events.count(("stirred", "2 h")) == events.count(("washed", "brine")) == 30


def test_a_doc_from_another_tokenizer(nlp):
    doc = nlp(Doc(nlp.vocab, words=["The", "mixture", "was", "stirred", "for", "2", "h", "."]))
    assert [(r.trigger.text, r.argument.text) for r in doc._.relations] == [("stirred", "2 h")]


def test_displacy_has_our_colours(nlp):
    doc = nlp(TEXT)
    page = displacy.render(doc, style="ent")
    assert all(COLORS[span.label_] in page for span in doc.ents)
    assert len(set(COLORS.values())) == len(ENTITY_LABELS + TRIGGER_LABELS)
