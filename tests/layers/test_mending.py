import itertools

import numpy
import pytest
import spacy

import chemu  # noqa: F401
from chemu.layers import bio
from chemu.layers.mending import Shapes, mend
from chemu.pipes.context_ner import set_entities


def score(tags, probabilities, shapes):
    spans = bio.spans_of(numpy.array(tags))
    ends = {end for _, end, _ in spans}
    flaws = sum(
        int(shapes.brackets[a:b].sum() != 0) + int(shapes.dangles[b - 1]) + int(shapes.attached[a] and a in ends)
        for a, b, _ in spans
    )
    return numpy.log(probabilities[range(len(tags)), tags]).sum() - 6 * flaws


def test_mending_finds_the_best_of_all_sequences():
    random = numpy.random.default_rng(0)
    every = itertools.product(range(5), repeat=4)
    valid = [tags for tags in every if all(b % 2 or b in (0, a, a + 1) for a, b in itertools.pairwise((0, *tags)))]
    for _ in range(25):
        probabilities = random.dirichlet([0.6] * 5, 4)
        shapes = Shapes(random.integers(-1, 2, 4), *(random.random((2, 4)) < 0.4))
        tags = bio.best_valid_tags(probabilities)
        mend(tags, probabilities, shapes)
        best = max(score(other, probabilities, shapes) for other in valid)
        assert score(tags, probabilities, shapes) == pytest.approx(best)


@pytest.mark.parametrize("name", ["(S)-proline", "(S)\u2010proline", "(S)-\nproline"])
def test_a_name_is_not_cut_after_its_hyphen(name):
    doc = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "chemu.Tokenizer.v1"}}})(name)
    table = numpy.tile([0.01, 0.01, 0.98], (len(doc), 1))
    table[0], table[-1] = (0.01, 0.98, 0.01), (0.01, 0.69, 0.3)
    probabilities = dict(zip(("O", "B-NAME", "I-NAME"), table.T, strict=True))
    set_entities(doc, probabilities, mend_edges=False)
    assert len(doc.ents) == 2
    set_entities(doc, probabilities, mend_edges=True)
    assert [span.text for span in doc.ents] == [name]
