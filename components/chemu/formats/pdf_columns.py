"""The order in which a page's rows are read: one column, or two between rows that span both."""

from itertools import groupby
from typing import Literal, NamedTuple

from chemu.formats.pdf_words import Word, phrases_of, rows_of, text_of

_PROSE_CHARACTERS = 20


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


def _is_table(band: list[list[Word]], gutter: float) -> bool:
    """Rows whose cells go on across the gutter, and are drawn in that order."""
    running = 0
    for row in band:
        right = next((index for index, word in enumerate(row) if word.left > gutter), 0)
        running += right > 0 and row[right].order == row[right - 1].order + 1 and len(phrases_of(row)) > 2
    return running > len(band) / 2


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
        for is_across, group in groupby(rows, key=lambda row, gutter=gutter: _crosses(row, gutter)):  # type: ignore[misc]
            band = list(group)
            if is_across or _is_table(band, gutter):
                if columns and columns[-1][:2] == (page, "whole"):
                    columns[-1].rows.extend(band)
                else:
                    columns.append(Column(page, "whole", band))
            else:
                words = [word for row in band for word in row]
                columns.append(Column(page, "left", rows_of([word for word in words if word.left <= gutter])))
                columns.append(Column(page, "right", rows_of([word for word in words if word.left > gutter])))
    return [column for column in columns if column.rows]
