"""Windows of whole sentences over a sequence of wordpieces."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Window(NamedTuple):
    """Reads `start:end`, and answers for `keep_start:keep_end`: the part that no other window sees better."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def plan_windows(sentence_starts: Sequence[int], length: int, *, size: int, overlap: int) -> list[Window]:
    """Cover `length` positions with windows of at most `size`.

    Each repeats enough sentences of the one before to share `overlap` positions, as far as they leave room
    for a new sentence. Only a sentence longer than a window is cut.
    """
    cuts: list[int] = []
    for start, end in pairwise(sorted({0, *sentence_starts, length})):
        cuts += range(start, end, max(1, size // 4)) if end - start > size else [start]
    cuts.append(length)

    windows, start, keep_start = [], 0, 0
    while keep_start < length:
        last = bisect_right(cuts, start + size) - 1
        end = next_start = cuts[last]
        if end < length:
            wanted = bisect_right(cuts, end - overlap) - 1
            next_start = cuts[max(wanted, bisect_left(cuts, cuts[last + 1] - size))]
        keep_end = max(keep_start, (next_start + end) // 2)
        windows.append(Window(start, end, keep_start, keep_end))
        start, keep_start = next_start, keep_end
    return windows
