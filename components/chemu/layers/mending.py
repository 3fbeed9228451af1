"""Mends the tags of spans that are cut in unlikely places.

A linear tagger decides each token alone, so where it is unsure it can change its mind in the middle of a name.
"""

from typing import NamedTuple

import numpy

from chemu.layers import bio

# A flaw's cost in log probability. About one gold span in 400 has one.
_FLAW = 6.0
_SURELY_OUTSIDE = 0.999
_REACH = 256


class Shapes(NamedTuple):
    """For each token: 1 if it opens a bracket and -1 if it closes one; if it needs a sequel; if it follows no gap."""

    brackets: numpy.ndarray
    dangles: numpy.ndarray
    attached: numpy.ndarray


def _best_tags(probabilities: numpy.ndarray, shapes: Shapes) -> numpy.ndarray:
    """Viterbi over whole spans."""
    logs, length = numpy.log(numpy.maximum(probabilities, 1e-9), dtype="float64"), len(probabilities)
    depths = numpy.cumsum([0, *shapes.brackets])
    inside = logs[:, 2::2].cumsum(axis=0)
    # The best score up to each border, by whether the token before it is outside or ends a span.
    best = numpy.full((length + 1, 2), -numpy.inf)
    best[0, 0] = 0
    openings, follows_span, last_spans = logs[:, 1::2] - inside, [], []
    for token in range(length):
        outside, after_span = best[token] - (0, _FLAW * shapes.attached[token])
        follows_span.append(after_span > outside)
        openings[token] += max(outside, after_span)
        flaws = (depths[: token + 1] != depths[token + 1]) + float(shapes.dangles[token])
        scores = openings[: token + 1] + inside[token] - _FLAW * flaws[:, None]
        last_spans.append(divmod(int(scores.argmax()), scores.shape[1]))
        best[token + 1] = best[token].max() + logs[token, 0], scores.max()
    spans, end, in_span = [], length, best[length].argmax()
    while end:
        if in_span:
            start, label = last_spans[end - 1]
            spans.append((start, end, label))
            end, in_span = start, follows_span[start]
        else:
            end, in_span = end - 1, best[end - 1].argmax()
    return bio.encode(spans, length)


def mend(tags: numpy.ndarray, probabilities: numpy.ndarray, shapes: Shapes) -> None:
    """Decode again around each span that has unmatched brackets, a dangling end, or no gap after the one before."""
    spans = bio.spans_of(tags)
    if not spans:
        return
    starts, ends, _ = numpy.array(spans).T
    depths = numpy.concatenate([[0], shapes.brackets.cumsum()])
    abuts = shapes.attached[starts] & (starts == numpy.concatenate([[-1], ends[:-1]]))
    flawed = starts[(depths[starts] != depths[ends]) | shapes.dangles[ends - 1] | abuts]
    if not len(flawed):
        return
    is_border = (probabilities[:, 0] > _SURELY_OUTSIDE) & (tags == 0)
    borders = numpy.concatenate([[-1], numpy.flatnonzero(is_border), [len(tags)]])
    for index in numpy.unique(borders.searchsorted(flawed)):
        part = slice(borders[index - 1] + 1, borders[index])
        # The time grows with the square of the length.
        if part.stop - part.start <= _REACH:
            tags[part] = _best_tags(probabilities[part], Shapes(*(column[part] for column in shapes)))
