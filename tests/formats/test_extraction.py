import pickle
from pathlib import Path

import pytest
import spacy
from spacy import displacy
from spacy.language import Language

import chemu
from chemu.formats.document import Document
from chemu.formats.extraction import BATCH_CHARACTERS, extract
from chemu.schema import COLORS

EXAMPLE = (Path(__file__).parents[2] / "corpus/example.txt").read_text(encoding="utf-8")


@Language.component("fails_on_request")
def fails_on_request(doc):
    if doc.text == "fail":
        raise RuntimeError("as requested")
    return doc


def test_reactions_have_their_paragraph_numbers_and_pickle(nlp, tmp_path):
    label, name, procedure = EXAMPLE.splitlines()
    path = tmp_path / "patent.txt"
    path.write_text(f"{label}\n{name}\n[0041] {procedure}\nExample 8\n{name}\n[0042] {procedure}\n", encoding="utf-8")
    [extraction] = extract(nlp, chemu.read(path))
    assert [reaction["paragraphs"] for reaction in extraction.reactions] == [["0041"], ["0042"]]
    assert pickle.loads(pickle.dumps(extraction)) == extraction


def test_documents_are_read_only_as_needed_and_their_words_forgotten():
    nlp, read = spacy.blank("xx"), []

    def documents():
        for number in range(50):
            read.append(number)
            yield Document(str(number), "unseenword" * (BATCH_CHARACTERS // 25), "file")

    words = len(nlp.vocab.strings)
    assert next(extract(nlp, documents())).reactions is None
    assert read == [0, 1, 2]
    assert len(nlp.vocab.strings) == words


def test_a_failure_costs_one_document():
    nlp, errors = spacy.blank("xx"), []
    nlp.add_pipe("fails_on_request")
    documents = [Document(text, text, "file") for text in ("one", "fail", "two")]
    assert [each.document.id for each in extract(nlp, documents, on_error=errors.append)] == ["one", "two"]
    assert list(map(str, errors)) == ["file: the pipeline failed on fail (RuntimeError: as requested)"]
    with pytest.raises(RuntimeError):
        list(extract(nlp, documents))


def test_displacy_knows_the_colours(nlp):
    doc = nlp(EXAMPLE)
    page = displacy.render(doc, style="ent", jupyter=False)
    assert {label for label, color in COLORS.items() if color in page} == {span.label_ for span in doc.ents} != set()
