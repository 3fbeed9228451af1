"""A CRF over many short sentences at once. One at a time, the loop over positions costs a third of a student's work."""

import numpy
import torch

from chemu.layers.crf import CRF, forward_backward


def expectations(crf: CRF, emissions: torch.Tensor, lengths: list[int]) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Each tag's probability, by position and sentence, and how often each step is expected in all of them."""
    _, tags, steps = forward_backward(emissions, crf.steps(), lengths)
    return tags, steps


def backpropagate(crf: CRF, emissions: torch.Tensor, tags: list[numpy.ndarray]) -> None:
    """The gradient of the summed loss: what the CRF expects, less what is right."""
    tag_excess, step_excess = expectations(crf, emissions, [len(each) for each in tags])
    for sentence, right in enumerate(tags):
        tag_excess[numpy.arange(len(right)), sentence, right] -= 1
        numpy.subtract.at(step_excess, (numpy.append(0, right[:-1]), right), 1)
    gradients = [torch.from_numpy(excess).float() for excess in (tag_excess, step_excess)]
    torch.autograd.backward([emissions, crf.transitions], gradients)
