"""A linear-chain conditional random field over BIO tags."""

from typing import Any

import numpy
import torch

_FORBIDDEN = -1e4


def _forward_backward(emissions: numpy.ndarray, steps: numpy.ndarray) -> tuple[float, numpy.ndarray, numpy.ndarray]:
    """The log partition, each tag's probability, and how often each step is expected.

    In NumPy and outside autograd, which would cost more a token than a small encoder does.
    """
    peaks = emissions.max(axis=1, keepdims=True)
    # The floor keeps a path open where the one likely tag is forbidden.
    weights, moves = numpy.exp(numpy.maximum(emissions - peaks, -300)), numpy.exp(steps)
    before, scales = numpy.zeros((len(weights) + 1, len(moves))), numpy.empty(len(weights))
    before[0, 0] = 1
    for position, weight in enumerate(weights):
        paths = before[position] @ moves * weight
        scales[position] = paths.sum()
        before[position + 1] = paths / scales[position]
    weights /= scales[:, None]
    after = numpy.ones_like(weights)
    for position in range(len(weights) - 1, 0, -1):
        after[position - 1] = moves @ (weights[position] * after[position])
    return numpy.log(scales).sum() + peaks.sum(), before[1:] * after, moves * (before[:-1].T @ (weights * after))


class _LogPartition(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, emissions: torch.Tensor, steps: torch.Tensor) -> torch.Tensor:
        total, *context.expected = _expectations(emissions, steps)
        return total

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(gradient * expected for expected in context.expected)


def _expectations(emissions: torch.Tensor, steps: torch.Tensor) -> list[torch.Tensor]:
    arrays = (tensor.detach().cpu().double().numpy() for tensor in (emissions, steps))
    return [emissions.new_tensor(result) for result in _forward_backward(*arrays)]


class CRF(torch.nn.Module):
    """A sequence starts as if after an outside tag."""

    allowed: torch.Tensor

    def __init__(self, tag_count: int) -> None:
        super().__init__()
        self.transitions = torch.nn.Parameter(torch.zeros(tag_count, tag_count))
        before, after = torch.arange(tag_count)[:, None], torch.arange(tag_count)
        allowed = (after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1)
        self.register_buffer("allowed", allowed, persistent=False)

    def _steps(self) -> torch.Tensor:
        return self.transitions.masked_fill(~self.allowed, _FORBIDDEN)

    def loss(self, emissions: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
        steps, before = self._steps(), torch.cat([tags.new_zeros(1), tags[:-1]])
        gold = emissions.gather(1, tags[:, None]).sum() + steps[before, tags].sum()
        return _LogPartition.apply(emissions, steps) - gold

    def marginals(self, emissions: torch.Tensor) -> torch.Tensor:
        return _expectations(emissions, self._steps())[1]
