"""A column's rows as lines: their cells, and their places between the margins."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from chemu.formats.pdf_columns import Column
from chemu.formats.pdf_words import PHRASE_GAP, WORD_GAP, Word

# In font sizes: more than a script or a change of font leaves inside a word.
_CELL_GAP = 0.22


class Part(NamedTuple):
    """What lies between tabs."""

    left: float
    right: float
    text: str


@dataclass(slots=True)
class Line:
    words: list[Word]
    cells: list[Part]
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
    flush, count = Counter(round(end) for end in ends if end >= far - 0.1 * abs(far - left)).most_common(1)[0]
    if count >= max(4, len(rows) / 3) and sum(end > flush + 1 for end in ends) < count / 4:
        return left, flush
    return left, quantile([end for end in ends if end >= far - 0.1 * abs(far - left)], 0.9)


def _wide_gaps(row: list[Word], reaches_margin: bool) -> set[int]:
    """The indices of the words that follow a tab. A justified line's gaps may be wide, but are all alike."""
    gaps = [(right.left - left.right) / max(left.size, right.size) for left, right in pairwise(row)]
    stretch = 1.3 * min((gap for gap in gaps if gap > WORD_GAP), default=0) if reaches_margin else 0
    draws_spaces = any(word.has_space for word in row[:-1])
    return {
        index + 1
        for index, gap in enumerate(gaps)
        if gap > max(stretch, PHRASE_GAP if draws_spaces and not row[index].has_space else 1.3 * PHRASE_GAP)
    }


def _bare_gaps(row: list[Word]) -> dict[int, int]:
    """The index and place of each word after a gap in which no space is drawn."""
    return {
        index: round(word.left)
        for index, (before, word) in enumerate(pairwise(row), 1)
        if word.left - before.right > WORD_GAP * word.size and not before.has_space
    }


def _draws_every_space(columns: list[Column], otherwise: bool = False) -> bool:
    """Browsers and word processors do; TeX only leaves a gap. `otherwise` holds where there is too little prose."""
    is_drawn = [
        before.has_space
        for column in columns
        for row in column.rows
        for before, word in pairwise(row)
        if len(row) >= 7 and (both := before.text + word.text).isalpha() and both.islower()
    ]
    return sum(is_drawn) > 0.8 * len(is_drawn) if len(is_drawn) >= 20 else otherwise


def _tabs(rows: list[list[Word]], margin: float, draws_every_space: bool) -> list[set[int]]:
    """A table's widest cells nearly touch, but no space is drawn there, and the rows around have a gap too."""
    is_full = [margin - row[-1].right < 0.5 * row[-1].size for row in rows]
    wide = list(map(_wide_gaps, rows, is_full))
    bare = list(map(_bare_gaps, rows))
    draws_spaces = [draws_every_space or any(word.has_space for word in row[:-1]) for row in rows]
    tabs = []
    for number, row in enumerate(rows):
        near = range(max(0, number - 6), min(len(rows), number + 7))
        may_be_row = bare[number] and (wide[number] or draws_spaces[number] or len(row) <= 3)
        stops: Counter[int] = Counter()
        for other in near if may_be_row else ():
            stops.update([round(rows[other][index].left) for index in wide[other]] * 2)
            stops.update(bare[other].values() if draws_spaces[other] else ())
        tabs.append(wide[number] | {index for index, left in bare[number].items() if stops[left] >= 2})
        # A justified line loses the space after a change of font.
        if draws_every_space and not is_full[number]:
            tabs[-1] |= {i for i in bare[number] if row[i].left - row[i - 1].right > _CELL_GAP * row[i].size}
    return tabs


def _cells(row: list[Word], tabs: set[int]) -> list[Part]:
    cells = []
    for start, end in pairwise([0, *sorted(tabs), len(row)]):
        parts = [row[start].text]
        for left, right in pairwise(row[start:end]):
            is_apart = left.has_space or right.left - left.right >= WORD_GAP * max(left.size, right.size)
            parts.append(" " + right.text if is_apart else right.text)
        cells.append(Part(row[start].left, row[end - 1].right, "".join(parts)))
    return cells


def lines_of(columns: list[Column]) -> list[Line]:
    by_side: dict[str, list[list[Word]]] = defaultdict(list)
    for column in columns:
        by_side[column.side] += column.rows
    usual = {side: _margins(rows) for side, rows in by_side.items()}
    if "left" in usual and "right" in usual:
        width = max(right - left for left, right in (usual["left"], usual["right"]))
        usual |= {side: (usual[side][0], usual[side][0] + width) for side in ("left", "right")}
        if "whole" in usual:
            usual["whole"] = min(usual["whole"][0], usual["left"][0]), max(usual["whole"][1], usual["right"][1])
    lines, usually_draws = [], _draws_every_space(columns)
    for column in columns:
        left, right = usual[column.side]
        # Left and right pages, and scans, shift the text. A page that is full enough shows by how much.
        own_left, own_right = _margins(column.rows)
        if abs((own_right - own_left) - (right - left)) < 0.04 * (right - left):
            left, right = own_left, own_left + right - left
        above: float | None = None
        draws_every_space = _draws_every_space([column], usually_draws)
        for row, tabs in zip(column.rows, _tabs(column.rows, right, draws_every_space), strict=True):
            main = max(row, key=lambda word: (round(word.size), len(word.text)))
            drop = None if above is None else main.baseline - above
            indent, room = row[0].left - left, right - row[-1].right
            lines.append(Line(row, _cells(row, tabs), main.size, main.baseline, indent, room, right - left, drop))
            above = main.baseline
    return lines
