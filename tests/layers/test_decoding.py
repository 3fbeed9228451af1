from itertools import product

import numpy
import pytest
import torch

from chemu.layers import bio
from chemu.layers.crf import CRF
from chemu.layers.taggers import SpanTagger


def valid_sequences(length, tags=5):
    for sequence in product(range(tags), repeat=length):
        if all(
            tag % 2 or not tag or before in (tag, tag - 1)
            for before, tag in zip((0, *sequence), sequence, strict=False)
        ):
            yield sequence


def test_decoding_finds_the_likeliest_valid_sequence():
    chance = numpy.random.default_rng(0)
    for length in [1, 2, 3, 4] * 20:
        probabilities = chance.dirichlet(numpy.ones(5), length)
        best = max(valid_sequences(length), key=lambda tags: probabilities[range(length), tags].prod())
        assert tuple(bio.best_valid_tags(probabilities)) == best


def test_spans_round_trip():
    for tags in valid_sequences(4):
        assert tuple(bio.encode(bio.spans_of(numpy.array(tags)), 4)) == tags


def test_a_span_is_only_as_sure_as_its_end():
    assert bio.decode(numpy.array([[0.0, 1.0, 0.0], [0.6, 0.0, 0.4]])) == [(0, 1, 0, pytest.approx(0.6))]


def test_crf_is_a_distribution_over_valid_sequences():
    torch.manual_seed(0)
    crf, emissions = CRF(5), torch.randn(3, 5)
    torch.nn.init.normal_(crf.transitions)
    marginals = torch.zeros(3, 5)
    for tags in valid_sequences(3):
        marginals[range(3), tags] += (-crf.loss(emissions, torch.tensor(tags))).exp().item()
    assert torch.allclose(marginals.sum(1), torch.ones(3), atol=1e-5)
    assert torch.allclose(crf.marginals(emissions), marginals, atol=1e-5)


def test_span_candidates_are_short_or_end_at_spaces():
    word_starts = torch.zeros(30, dtype=torch.bool).index_fill(0, torch.tensor([0, 2, 22]), True)
    tagger = SpanTagger(width=4, labels=1, longest=8, hidden=4)
    spans = set(map(tuple, tagger.candidates(word_starts).tolist()))
    assert {(3, 11), (2, 22), (2, 21), (0, 30)} <= spans
    assert not {(3, 12), (3, 22)} & spans
    assert tagger.widths.num_embeddings == 9
