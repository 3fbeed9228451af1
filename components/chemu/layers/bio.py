"""BIO tags as numbers: 0 is outside, and label `k` begins with `2k + 1` and goes on with `2k + 2`."""

from collections.abc import Iterable

import numpy


def tag_count(label_count: int) -> int:
    return 2 * label_count + 1


def encode(spans: Iterable[tuple[int, int, int]], length: int) -> numpy.ndarray:
    tags = numpy.zeros(length, dtype="int64")
    for start, end, label in spans:
        tags[start:end] = 2 * label + 2
        tags[start] = 2 * label + 1
    return tags


def _goes_on(tags: numpy.ndarray) -> numpy.ndarray:
    return (tags > 0) & (tags % 2 == 0)


def spans_of(tags: numpy.ndarray) -> list[tuple[int, int, int]]:
    """Start, end and label of each span in a valid sequence."""
    borders = numpy.flatnonzero(~_goes_on(numpy.append(tags, 0)))
    begins = tags[borders[:-1]] > 0
    starts, ends = borders[:-1][begins], borders[1:][begins]
    return list(zip(starts.tolist(), ends.tolist(), (tags[starts] // 2).tolist(), strict=True))


def best_valid_tags(probabilities: numpy.ndarray) -> numpy.ndarray:
    """The likeliest sequence in which a span goes on only after it has begun (Viterbi)."""
    tags = probabilities.argmax(axis=1)
    before = numpy.concatenate([[0], tags[:-1]])
    if not (_goes_on(tags) & (before != tags) & (before != tags - 1)).any():
        return tags
    best = numpy.log(numpy.maximum(probabilities, 1e-30), dtype="float64")
    best[0, 2::2] = -numpy.inf
    for previous, row in zip(best, best[1:], strict=False):
        reachable = numpy.full_like(row, previous.max())
        reachable[2::2] = numpy.maximum(previous[1::2], previous[2::2])
        row += reachable
    tag = tags[-1] = best[-1].argmax()
    for position in range(len(tags) - 2, -1, -1):
        row = best[position]
        tag = tags[position] = tag - (row[tag - 1] > row[tag]) if tag and tag % 2 == 0 else row.argmax()
    return tags


def decode(probabilities: numpy.ndarray, tags: numpy.ndarray | None = None) -> list[tuple[int, int, int, float]]:
    """Spans with a probability each: that of its least certain tag, the tag after its end included.

    The tags of one span are right or wrong together, so their product would understate long names.
    """
    tags = best_valid_tags(probabilities) if tags is None else tags
    chosen = probabilities[numpy.arange(len(tags)), tags]
    spans = []
    for start, end, label in spans_of(tags):
        ends_here = 1 - probabilities[end, 2 * label + 2] if end < len(tags) else 1
        spans.append((start, end, label, float(min(chosen[start:end].min(), ends_here, 1))))
    return spans
