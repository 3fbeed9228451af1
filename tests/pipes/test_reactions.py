import gc
import weakref

import pytest
import spacy
from spacy.tokens import DocBin

from chemu.chemistry import names
from chemu.pipes.reactions import Reactions
from chemu.results import MissingResultError

TEXT = (
    "Phenol (0.94 g, 10 mmol) was stirred with acetyl chloride (0.8 g) in pyridine to give phenyl acetate (1.2 g, 88%)."
)


def records(doc):
    return [reaction.to_dict() for reaction in doc._.reactions]


def saved(doc, **options):
    return next(DocBin(**options).from_bytes(DocBin(docs=[doc], **options).to_bytes()).get_docs(doc.vocab))


def test_records_survive_docbin(nlp):
    doc = nlp(TEXT)
    assert records(saved(doc, store_user_data=True)) == records(doc) != []


@pytest.mark.slow
def test_records_survive_other_processes(nlp):
    assert [records(doc) for doc in nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)] == [records(nlp(TEXT))] * 2


def test_reading_what_was_not_stored_is_an_error(nlp):
    with pytest.raises(MissingResultError, match="'reactions' component"):
        saved(nlp(TEXT))._.reactions  # noqa: B018


def test_a_missing_input_is_named():
    blank = spacy.blank("en")
    blank.add_pipe("reactions")
    with pytest.raises(MissingResultError, match="'relations' component"):
        blank(TEXT)


def test_without_procedures_the_whole_text_is_read(nlp):
    assert records(nlp(TEXT, disable=["procedures"])) == records(nlp(TEXT))


@pytest.mark.parametrize("text", ["", " \n", "The weather was fine."])
def test_no_reaction_no_record(nlp, text):
    assert nlp(text)._.reactions == []


def test_names_are_resolved_only_when_read_and_offline_unless_asked(nlp, monkeypatch):
    asked = []
    monkeypatch.setattr(names, "resolver_for", lambda pubchem: asked.append(pubchem) or names.default_resolver())
    monkeypatch.setattr(Reactions, "may_ask_pubchem", False)
    doc = nlp(TEXT, disable=["similarity_fix"])
    doc.user_data["chemu.reactions"]["data"]["pubchem"] = True  # as in a Doc that someone else saved
    (reaction,) = doc._.reactions
    assert asked == []
    assert reaction.products[0].smiles == "CC(=O)Oc1ccccc1"
    assert asked == [False]


def test_a_doc_that_was_read_can_be_freed(nlp):
    doc = nlp(TEXT)
    assert doc._.reactions
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None
