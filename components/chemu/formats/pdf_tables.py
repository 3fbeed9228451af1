"""Table rows from a PDF's lines."""

from itertools import pairwise

from chemu.formats.pdf_lines import Line, Part
from chemu.formats.pdf_spelling import Spelling
from chemu.formats.tables import as_lines

_TALLEST_ROW = 12
_MOST_WORDS = 150
_NEARBY_ROWS = 25


def _overlap(one: Part, other: Part) -> bool:
    return one.left < other.right and other.left < one.right


def row_ends(lines: list[Line]) -> list[int]:
    """For each line, the last one of its table row.

    Cells are drawn one by one, so a row's lines interleave; or cells are centred, so its lines overlap.
    """
    orders = [[word.order for word in line.words] for line in lines]
    firsts, lasts = list(map(min, orders)), list(map(max, orders))
    ends = list(range(len(lines)))
    for index in reversed(range(len(lines))):
        for later in range(index + 1, min(index + _TALLEST_ROW, len(lines))):
            if (drop := lines[later].drop) is None:
                break
            is_staggered = later == index + 1 and drop < 0.8 * lines[later].size
            if is_staggered or 0 < lasts[index] - firsts[later] < _MOST_WORDS:
                ends[index] = max(ends[index + 1 : later + 1])
    start = after_row = 0
    while start < len(lines):
        end = ends[start]
        if end > start and is_row(lines[start : end + 1]):
            top = _top_of_first_cell(lines, start, end, after_row)
            ends[top:start], after_row = [end] * (start - top), end + 1
        start = end + 1
    return ends


def _top_of_first_cell(lines: list[Line], start: int, end: int, earliest: int) -> int:
    """A first cell that is taller than the others begins above them, closer to them than to the row before."""
    first_right = lines[start].cells[0].right
    second = min(
        (cell.left for line in lines[start : end + 1] for cell in line.cells if cell.left > first_right), default=0
    )
    for top in range(start - 1, max(earliest, 2 * start - end) - 1, -1):
        line, pitch = lines[top], lines[top + 1].drop
        if pitch is None or pitch > 1.3 * line.size or len(line.cells) > 1 or line.cells[0].right > second:
            break
        if line.drop is None or line.drop > pitch + 0.1 * line.size:
            return top
    return start


def is_row(lines: list[Line]) -> bool:
    return any(len(line.cells) > 1 or not _overlap(line.cells[0], lines[0].cells[0]) for line in lines)


def _cells(lines: list[Line], spelling: Spelling) -> list[Part]:
    """Parts that lie above each other are one cell."""
    stacks: list[list[tuple[int, Part]]] = []
    rights: list[float] = []
    for part, number in sorted((part, number) for number, line in enumerate(lines) for part in line.cells):
        if not stacks or part.left >= rights[-1]:
            stacks.append([])
            rights.append(part.right)
        stacks[-1].append((number, part))
        rights[-1] = max(rights[-1], part.right)
    cells = []
    for stack, right in zip(stacks, rights, strict=True):
        texts = [part.text for _, part in sorted(stack)]
        text = "".join([*(spelling.wrapped(*pair) for pair in pairwise(texts)), texts[-1]])
        cells.append(Part(stack[0][1].left, right, text))
    return cells


def _aligned(row: list[Part], nearby: list[list[Part]]) -> list[str]:
    """With its empty cells, as the nearest fuller row whose columns it fits shows them."""
    for fuller in sorted((other for other in nearby if len(other) > len(row)), key=len, reverse=True)[:5]:
        under = [[index for index, column in enumerate(fuller) if _overlap(cell, column)] for cell in row]
        texts = {places[0]: cell.text for places, cell in zip(under, row, strict=True) if len(places) == 1}
        if len(texts) == len(row):
            return [texts.get(index, "") for index in range(len(fuller))]
    return [cell.text for cell in row]


def table(rows: list[list[Line]], spelling: Spelling) -> str:
    cells = [_cells(lines, spelling) for lines in rows]
    return as_lines(
        [_aligned(row, cells[max(0, index - _NEARBY_ROWS) : index + _NEARBY_ROWS]) for index, row in enumerate(cells)]
    )
