import numpy
import torch

from chemu.annotation import batched_crf
from chemu.layers import bio
from chemu.layers.crf import CRF


def test_a_batch_has_the_marginals_and_gradients_of_its_sentences_alone():
    torch.manual_seed(0)
    crf, emissions = CRF(5), torch.randn(6, 3, 5, requires_grad=True)
    torch.nn.init.normal_(crf.transitions)
    tags = [bio.encode([(1, 3, 0)], 4), bio.encode([(0, 1, 1)], 1), bio.encode([(0, 2, 1), (2, 6, 0)], 6)]
    alone = [emissions[: len(right), index] for index, right in enumerate(tags)]
    loss = sum(crf.loss(scores, torch.from_numpy(right)) for scores, right in zip(alone, tags, strict=True))
    wanted = torch.autograd.grad(loss, [emissions, crf.transitions])

    batched_crf.backpropagate(crf, emissions, tags)
    torch.testing.assert_close((emissions.grad, crf.transitions.grad), wanted)
    marginals, _ = batched_crf.expectations(crf, emissions, [4, 1, 6])
    for index, scores in enumerate(alone):
        numpy.testing.assert_allclose(marginals[: len(scores), index], crf.marginals(scores), atol=1e-6)
