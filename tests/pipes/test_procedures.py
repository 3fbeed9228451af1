import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import chemu  # noqa: F401

FIRST = "Example 1\nPhenol (0.94 g) was stirred with acetic anhydride (2 mL) to give phenyl acetate (1.2 g, 88%)."
SECOND = "Example 2\nAniline (0.93 g) was heated with formic acid (3 mL) to give formanilide (1.0 g, 83%)."
TEXT = f"{FIRST}\n{SECOND}\nClaims\n1. A process comprising heating aniline with an acid."


@pytest.fixture(scope="module", params=["spacy.Tokenizer.v1", "chemu.Tokenizer.v1"])
def finder(request):
    pipeline = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": request.param}}})
    pipeline.add_pipe("procedures")
    return pipeline


def texts(doc):
    return [span.text for span in doc.spans["procedures"]]


def test_spans_with_any_tokenizer(finder):
    assert texts(finder(TEXT)) == [FIRST, SECOND]


@pytest.mark.parametrize("text", ["", "\n"])
def test_an_empty_text_gets_an_empty_group(finder, text):
    assert texts(finder(text)) == []


def test_a_token_across_a_border_goes_to_the_earlier_span(finder):
    words = f"{FIRST}\n{SECOND}".split(" ")
    doc = finder(Doc(finder.vocab, words))
    first, second = doc.spans["procedures"]
    assert (first.start, first[-1].text, first.end, second.end) == (0, "88%).\nExample", second.start, len(doc))


@pytest.mark.parametrize("count", [0, 1])
def test_spans_that_the_user_set_are_kept(finder, count):
    doc = finder.make_doc(TEXT)
    doc.spans["procedures"] = [doc[:2]] * count
    assert texts(finder(doc)) == ["Example 1"] * count


def test_the_component_survives_saving_and_pickling(finder, tmp_path):
    finder.to_disk(tmp_path)
    assert texts(spacy.load(tmp_path)(TEXT)) == [FIRST, SECOND]
    component = pickle.loads(pickle.dumps(finder.get_pipe("procedures")))
    assert texts(component(finder.make_doc(TEXT))) == [FIRST, SECOND]


def test_spans_survive_a_doc_bin(finder):
    [doc] = DocBin().from_bytes(DocBin(docs=[finder(TEXT)]).to_bytes()).get_docs(finder.vocab)
    assert texts(doc) == [FIRST, SECOND]
