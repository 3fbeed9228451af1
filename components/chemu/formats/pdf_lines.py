"""A column's rows as lines: their cells, and their places between the margins."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from chemu.formats.pdf_columns import Column
from chemu.formats.pdf_words import PHRASE_GAP, WORD_GAP, Word


@dataclass(slots=True)
class Line:
    words: list[Word]
    cells: list[tuple[float, float, str]]  # The left, right and text of each part between tabs.
    size: float
    baseline: float
    indent: float
    room: float  # Left free before the right margin.
    width: float  # Of the column.
    drop: float | None  # From the line above; None at the top of a column.

    @property
    def text(self) -> str:
        return "\t".join(text for _, _, text in self.cells)

    @property
    def is_bold(self) -> bool:
        return all(word.is_bold for word in self.words if word.text.isascii()) and any(w.is_bold for w in self.words)


def quantile(values: list[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def _margins(rows: list[list[Word]]) -> tuple[float, float]:
    """A few lines may overrun a margin, so each is taken among the lines that come near it."""
    left = quantile([row[0].left for row in rows], 0.02)
    ends = [row[-1].right for row in rows]
    far = quantile(ends, 0.97)
    return left, quantile([end for end in ends if end >= far - 0.1 * abs(far - left)], 0.9)


def _wide_gaps(row: list[Word], reaches_margin: bool, draws_spaces: bool) -> set[int]:
    """The indices of the words that follow a tab. A justified line's gaps may be wide, but are all alike."""
    gaps = [(right.left - left.right) / max(left.size, right.size) for left, right in pairwise(row)]
    stretch = 1.3 * min((gap for gap in gaps if gap > WORD_GAP), default=0) if reaches_margin else 0
    return {
        index + 1
        for index, gap in enumerate(gaps)
        if gap > (PHRASE_GAP if draws_spaces and not row[index].has_space else max(1.3 * PHRASE_GAP, stretch))
    }


def _cells(row: list[Word], tabs: set[int]) -> list[tuple[float, float, str]]:
    cells = []
    for start, end in pairwise([0, *sorted(tabs), len(row)]):
        parts = [row[start].text]
        for left, right in pairwise(row[start:end]):
            is_apart = left.has_space or right.left - left.right >= WORD_GAP * max(left.size, right.size)
            parts.append(" " + right.text if is_apart else right.text)
        cells.append((row[start].left, row[end - 1].right, "".join(parts)))
    return cells


def lines_of(columns: list[Column]) -> list[Line]:
    by_side = defaultdict(list)
    for column in columns:
        by_side[column.side] += column.rows
    usual = {side: _margins(rows) for side, rows in by_side.items()}
    if "left" in usual and "right" in usual:
        width = max(right - left for left, right in (usual["left"], usual["right"]))
        usual |= {side: (usual[side][0], usual[side][0] + width) for side in ("left", "right")}
        if "whole" in usual:
            usual["whole"] = min(usual["whole"][0], usual["left"][0]), max(usual["whole"][1], usual["right"][1])
    spaces = [word.has_space for column in columns for row in column.rows for word in row[:-1]]
    draws_spaces = sum(spaces) > len(spaces) / 4
    lines = []
    for column in columns:
        left, right = usual[column.side]
        # Left and right pages, and scans, shift the text. A page that is full enough shows by how much.
        own_left, own_right = _margins(column.rows)
        if abs((own_right - own_left) - (right - left)) < 0.04 * (right - left):
            left, right = own_left, own_left + right - left
        tabs = [_wide_gaps(row, right - row[-1].right < 0.5 * row[-1].size, draws_spaces) for row in column.rows]
        stops = [{round(row[index].left) for index in found} for row, found in zip(column.rows, tabs, strict=True)]
        above = None
        for number, (row, found) in enumerate(zip(column.rows, tabs, strict=True)):
            # A table's widest cells nearly touch: the rows around show where the next one begins.
            near = set().union(*stops[max(0, number - 4) : number + 5])
            found |= {
                index
                for index, (before, word) in enumerate(pairwise(row), 1)
                if word.left - before.right > WORD_GAP * word.size
                and (found or round(word.left) in near if draws_spaces else found and round(word.left) in near)
                and not before.has_space
            }
            main = max(row, key=lambda word: (round(word.size), len(word.text)))
            drop = None if above is None else main.baseline - above
            indent, room = row[0].left - left, right - row[-1].right
            lines.append(Line(row, _cells(row, found), main.size, main.baseline, indent, room, right - left, drop))
            above = main.baseline
    return lines
