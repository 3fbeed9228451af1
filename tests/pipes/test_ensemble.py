import numpy
import pytest
import spacy
from spacy.util import load_model_from_config

from chemu import results
from chemu.training.assembly import RULES

UNVOTED = ["procedures", "doc_cleaner", "reactions", *RULES]


@pytest.fixture(scope="module")
def ensemble(train_tiny):
    """Two encoders of different widths and vocabularies."""
    nlp = spacy.load("en_chemu_trf", exclude=UNVOTED)
    nlp.get_pipe("ensemble").add_member(spacy.load(train_tiny() / "model"))
    return nlp


def test_members_vote_on_tags_and_then_on_relations(ensemble, demo):
    (member,), text = ensemble.get_pipe("ensemble").members, demo[0].text
    alone = [ensemble(text, disable=["ensemble"]), member(text, disable=["doc_cleaner"])]
    voted = ensemble(text)
    for tag, probabilities in voted._.tag_probabilities.items():
        assert numpy.allclose(probabilities, sum(doc._.tag_probabilities.get(tag, 0) for doc in alone) / 2)

    votes = []
    for nlp, doc in zip((ensemble, member), alone, strict=True):
        doc.set_ents([doc.char_span(span.start_char, span.end_char, span.label_) for span in voted.ents])
        votes += nlp.get_pipe("relations").predict([doc])
    assert results.get_links(voted)
    for link, score in results.get_links(voted).items():
        assert score == pytest.approx(sum(vote.get(link, 0) for vote in votes) / 2)


def test_an_ensemble_saves_and_loads_as_one_pipeline(ensemble, demo, tmp_path):
    ensemble.to_disk(tmp_path)
    expected = results.get_links(ensemble(demo[1].text))
    from_bytes = load_model_from_config(ensemble.config).from_bytes(ensemble.to_bytes())
    for loaded in (spacy.load(tmp_path), from_bytes):
        assert len(loaded.get_pipe("ensemble").members) == 1
        assert results.get_links(loaded(demo[1].text)) == pytest.approx(expected)
