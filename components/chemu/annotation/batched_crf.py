"""A CRF over many short sentences at once. One at a time, the loop over positions costs a third of a student's work."""

import numpy
import torch

from chemu.layers.crf import CRF


def expectations(crf: CRF, emissions: torch.Tensor, lengths: list[int]) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Each tag's probability, by position and sentence, and how often each step is expected in all of them."""
    scores = emissions.detach().double().numpy()
    # The floor keeps a path open where the one likely tag is forbidden.
    weights = numpy.exp(numpy.maximum(scores - scores.max(axis=2, keepdims=True), -300))
    moves = (crf.transitions.detach().double().exp() * crf.allowed).numpy()
    forward = numpy.zeros((len(weights) + 1, *weights.shape[1:]))
    forward[0, :, 0] = 1
    for position, weight in enumerate(weights):
        reached = forward[position] @ moves
        weight /= (reached * weight).sum(axis=1, keepdims=True)
        forward[position + 1] = reached * weight
    present = numpy.arange(len(weights))[:, None] < lengths
    weights *= present[..., None]
    backward = numpy.zeros_like(weights)
    backward[numpy.array(lengths) - 1, numpy.arange(len(lengths))] = 1
    for position in range(len(weights) - 1, 0, -1):
        backward[position - 1] += (weights[position] * backward[position]) @ moves.T
    steps = forward[:-1].reshape(-1, len(moves)).T @ (weights * backward).reshape(-1, len(moves))
    return forward[1:] * backward, moves * steps


def backpropagate(crf: CRF, emissions: torch.Tensor, tags: list[numpy.ndarray]) -> None:
    """The gradient of the summed loss: what the CRF expects, less what is right."""
    tag_excess, step_excess = expectations(crf, emissions, [len(each) for each in tags])
    for sentence, right in enumerate(tags):
        tag_excess[numpy.arange(len(right)), sentence, right] -= 1
        numpy.subtract.at(step_excess, (numpy.append(0, right[:-1]), right), 1)
    gradients = [torch.from_numpy(excess).float() for excess in (tag_excess, step_excess)]
    torch.autograd.backward([emissions, crf.transitions], gradients)
