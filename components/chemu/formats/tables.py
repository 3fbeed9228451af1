"""Table cells as lines with tabs, each cell under its heading."""

import re
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from chemu.formats.builder import IMAGE
from chemu.formats.limits import MAX_TABLE_COLUMNS
from chemu.formats.wrapping import ends_inside_name, has_open_bracket

_LONGEST_CELL = 2000
_NUMBER = re.compile(r"[\d.,%<>~\s–-]+")


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1
    column: int = 0  # The first that it may take.


def grid(rows: Iterable[Iterable[Cell]]) -> list[list[str]]:
    """A cell that spans several places fills the first and leaves the others empty."""
    laid_out = []
    taken_until: dict[int, int] = {}
    for number, cells in enumerate(rows):
        row: list[str] = []
        for cell in cells:
            while len(row) < MAX_TABLE_COLUMNS and (len(row) < cell.column or taken_until.get(len(row), 0) > number):
                row.append("")
            if len(row) + cell.columns > MAX_TABLE_COLUMNS:
                # Pages use a huge span for "to the end".
                cell = cell._replace(columns=1)
            if cell.rows > 1:
                taken_until |= dict.fromkeys(range(len(row), len(row) + cell.columns), number + cell.rows)
            row += [" ".join(cell.text.split()), *[""] * (cell.columns - 1)]
        laid_out.append(row)
    filled = [row for row in laid_out if any(row)]
    # A first column that is empty throughout only indents the table.
    return filled if any(row[0] for row in filled) else [row[1:] for row in filled]


def _continues(above: list[str], row: list[str]) -> bool:
    pairs = [(upper, lower) for upper, lower in zip(above, row, strict=False) if upper and lower]
    if any(len(upper) > _LONGEST_CELL for upper in above):
        return False
    if any(len(upper) > 8 and upper.endswith("-") and ends_inside_name(upper, lower) for upper, lower in pairs):
        return True
    if row[0] or not above[0]:
        return False
    if any(ends_inside_name(upper, lower) or has_open_bracket(upper[-300:]) for upper, lower in pairs):
        return True
    return any(len(upper) > 15 and lower[0].islower() for upper, lower in pairs) and not any(
        _NUMBER.fullmatch(lower) or IMAGE.search(lower) for _, lower in pairs
    )


def _join(upper: str, lower: str) -> str:
    return upper + lower if ends_inside_name(upper, lower) else f"{upper} {lower}".strip()


def unwrapped(rows: list[list[str]]) -> list[list[str]]:
    """Join the rows that only continue the cells above them: the USPTO makes a row of each printed line."""
    joined: list[list[str]] = []
    for row in rows:
        if joined and _continues(joined[-1], row):
            joined[-1] = [_join(*pair) for pair in zip_longest(joined[-1], row, fillvalue="")]
        else:
            joined.append(row)
    return joined


def as_lines(rows: list[list[str]]) -> str:
    return "\n".join(map("\t".join, rows))
