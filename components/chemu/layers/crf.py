"""A linear-chain conditional random field over BIO tags."""

from typing import Any

import numpy
import torch

_FORBIDDEN = -1e4


def forward_backward(emissions: torch.Tensor, steps: torch.Tensor, lengths: list[int]) -> tuple[Any, ...]:
    """For emissions by position, sequence and tag: the summed log partition, each tag's probability, and how often
    each step is expected.

    In NumPy and outside autograd, which would cost more a token than a small encoder does.
    """
    scores, moves = (tensor.detach().cpu().double().numpy() for tensor in (emissions, steps.double().exp()))
    peaks = scores.max(axis=2, keepdims=True)
    # The floor keeps a path open where the one likely tag is forbidden.
    weights, scales = numpy.exp(numpy.maximum(scores - peaks, -300)), numpy.empty_like(peaks)
    before = numpy.zeros((len(weights) + 1, *weights.shape[1:]))
    before[0, :, 0] = 1
    for position, weight in enumerate(weights):
        paths = before[position] @ moves * weight
        scales[position] = paths.sum(axis=1, keepdims=True)
        before[position + 1] = paths / scales[position]
    present = (numpy.arange(len(weights))[:, None] < lengths)[..., None]
    weights *= present / scales
    after = numpy.zeros_like(weights)
    after[numpy.array(lengths) - 1, numpy.arange(len(lengths))] = 1
    for position in range(len(weights) - 1, 0, -1):
        after[position - 1] += (weights[position] * after[position]) @ moves.T
    counts = before[:-1].reshape(-1, len(moves)).T @ (weights * after).reshape(-1, len(moves))
    return ((numpy.log(scales) + peaks) * present).sum(), before[1:] * after, moves * counts


class _LogPartition(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, emissions: torch.Tensor, steps: torch.Tensor) -> torch.Tensor:
        total, *context.expected = _expectations(emissions, steps)
        return total

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(gradient * expected for expected in context.expected)


def _expectations(emissions: torch.Tensor, steps: torch.Tensor) -> list[torch.Tensor]:
    total, tags, counts = forward_backward(emissions[:, None], steps, [len(emissions)])
    return [emissions.new_tensor(result) for result in (total, tags[:, 0], counts)]


class CRF(torch.nn.Module):
    """A sequence starts as if after an outside tag."""

    allowed: torch.Tensor

    def __init__(self, tag_count: int) -> None:
        super().__init__()
        self.transitions = torch.nn.Parameter(torch.zeros(tag_count, tag_count))
        before, after = torch.arange(tag_count)[:, None], torch.arange(tag_count)
        allowed = (after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1)
        self.register_buffer("allowed", allowed, persistent=False)

    def steps(self) -> torch.Tensor:
        return self.transitions.masked_fill(~self.allowed, _FORBIDDEN)

    def loss(self, emissions: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
        steps, before = self.steps(), torch.cat([tags.new_zeros(1), tags[:-1]])
        gold = emissions.gather(1, tags[:, None]).sum() + steps[before, tags].sum()
        return _LogPartition.apply(emissions, steps) - gold

    def marginals(self, emissions: torch.Tensor) -> torch.Tensor:
        return _expectations(emissions, self.steps())[1]
