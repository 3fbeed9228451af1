"""The order in which a page's rows are read: one column, or two between rows that span both."""

from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from chemu.formats.pdf_words import Word, phrases_of, rows_of, text_of

_PROSE_CHARACTERS = 20
_CELL_WORDS = 12


class Column(NamedTuple):
    page: int
    side: Literal["whole", "left", "right"]
    rows: list[list[Word]]


def _crosses(row: list[Word], gutter: float) -> bool:
    return any(phrase[0].left < gutter < phrase[-1].right for phrase in phrases_of(row))


def _gutter(rows: list[list[Word]]) -> float | None:
    """Just left of where the right column begins, if there is prose in two columns of about one width."""
    phrases = [phrase for row in rows for phrase in phrases_of(row)]
    prose = [(phrase[0].left, phrase[-1].right) for phrase in phrases if len(text_of(phrase)) >= _PROSE_CHARACTERS]
    if not prose:
        return None
    left, right = min(start for start, _ in prose), max(end for _, end in prose)
    width = right - left
    long = [(start, end) for start, end in prose if end - start > 0.3 * width]
    starts = sorted(start for start, _ in long if 0.48 < (start - left) / width < 0.62)
    if len(starts) < 2:
        return None
    gutter = starts[len(starts) // 10] - 0.5 * phrases[0][0].size
    on_left = sum(end < gutter for _, end in long)
    across = sum(start < gutter < end for start, end in long)
    return gutter if on_left >= 3 and across <= on_left + len(starts) else None


def _is_table(band: list[list[Word]], gutter: float, may_have_two_cells: bool) -> bool:
    """Rows whose cells go on across the gutter, and are drawn in that order."""
    running = both_sides = 0
    for row in band:
        if right := next((index for index, word in enumerate(row) if word.left > gutter), 0):
            both_sides += 1
            is_next = 0 < row[right].order - row[right - 1].order <= _CELL_WORDS
            running += is_next and (may_have_two_cells or len(phrases_of(row)) > 2)
    return running > both_sides / 2


def _sections(band: list[list[Word]], gutter: float, least_rows: int) -> Iterator[list[list[Word]]]:
    """Cut where both columns are finished before anything below is drawn, as above a narrow table that spans them."""
    firsts_below = [*accumulate((min(word.order for word in row) for row in reversed(band)), min)][::-1]
    start = stretch = last = 0
    for end, row in enumerate(band[:-1], 1):
        last = max(last, *(word.order for word in row))
        if last < firsts_below[end]:
            rows, stretch = band[stretch:end], end
            if len(rows) >= least_rows and any(row[-1].left > gutter for row in rows):
                yield band[start:end]
                start = end
    yield band[start:]


def reading_order(pages: list[list[Word]]) -> list[Column]:
    page_rows = [rows_of(page) for page in pages]
    gutters = [_gutter(rows) for rows in page_rows]
    found = [gutter for gutter in gutters if gutter is not None]
    # In a two-column document, a page with little prose has the gutter of the others.
    usual = sorted(found)[len(found) // 2] if len(found) >= len(pages) / 3 and found else None
    columns = []
    for page, (rows, own) in enumerate(zip(page_rows, gutters, strict=True)):
        gutter = usual if own is None else own
        if gutter is None or (own is None and sum(_crosses(row, gutter) for row in rows) > len(rows) / 3):
            columns.append(Column(page, "whole", rows))
            continue
        # Where the two columns are drawn row by row, the order of drawing tells nothing about one row.
        least_rows = 2 if _is_table(rows, gutter, may_have_two_cells=True) else 1
        for is_across, group in groupby(rows, key=lambda row, gutter=gutter: _crosses(row, gutter)):  # type: ignore[misc]
            band = list(group)
            is_whole = is_across or _is_table(band, gutter, may_have_two_cells=usual is None)
            for section in [band] if is_whole else _sections(band, gutter, least_rows):
                if is_whole or _is_table(section, gutter, may_have_two_cells=usual is None):
                    if columns and columns[-1][:2] == (page, "whole"):
                        columns[-1].rows.extend(section)
                    else:
                        columns.append(Column(page, "whole", section))
                else:
                    words = [word for row in section for word in row]
                    columns.append(Column(page, "left", rows_of([word for word in words if word.left <= gutter])))
                    columns.append(Column(page, "right", rows_of([word for word in words if word.left > gutter])))
    return [column for column in columns if column.rows]
