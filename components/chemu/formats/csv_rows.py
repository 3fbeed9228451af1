"""CSV and TSV with a named text column."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO

from chemu.formats.limits import MAX_CHARACTERS, MAX_RAW_CHARACTERS
from chemu.formats.streams import Piece

_DELIMITERS = ",\t;|"
_HEADER_LINES = 30


def column_named(names: list[str], wanted: str) -> list[int]:
    """The columns of exactly that name, or else those that differ only in case and outer spaces."""
    exact = [index for index, name in enumerate(names) if name == wanted]
    return exact or [index for index, name in enumerate(names) if name.strip().lower() == wanted.strip().lower()]


def no_such_column(wanted: str, names: list[str]) -> str:
    found = ", ".join(repr(name[:30]) for name in names[:20])
    return f"no column {wanted!r} among {found}; name the one that holds the text with --text-column"


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])


def _rows(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each row with its first line. After a stray quote, reading starts again at the next line."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    read_again = 0

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, None)):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for row in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield taken[0][0], row
                taken.clear()
            return
        except csv.Error as error:
            (first, _), (last, _) = taken[0], taken[-1]
            # A file of nothing but stray quotes would be read again from every line.
            if (read_again := read_again + len(taken)) < 20 * last:
                again.extendleft(reversed(taken[1:]))
                last = first
            yield first, error if last == first else csv.Error(f"{error}; left out up to line {last}")
            taken.clear()


def cut_csv(
    text: IO[str], column: str, is_tsv: bool, fail: Callable[[int | None, str], None]
) -> Iterator[tuple[str | None, Piece]]:
    """Each row's id and text. The header is the first line that names the column, and shows the delimiter."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS + 1))
    lines = enumerate(iter(lambda: text.readline(MAX_RAW_CHARACTERS), ""), 1)
    top = list(islice(lines, _HEADER_LINES))
    delimiters = "\t" + _DELIMITERS if is_tsv else _DELIMITERS
    splits = [(number, delimiter, _split(line, delimiter)) for number, line in top for delimiter in delimiters]
    header = next((split for split in splits if column_named(split[2], column)), None)
    if not header:
        first = next(number for number, line in [*top, (1, "-")] if line.strip())
        fail(None, no_such_column(column, max((names for number, _, names in splits if number == first), key=len)))
        return
    header_line, delimiter, names = header
    at, *others = column_named(names, column)
    if others:
        fail(header_line, f"several columns are named {column!r}; rename all but one")
        return
    id_at = next(iter(column_named(names, "id")), None)
    for number, row in _rows(chain(top[header_line:], lines), delimiter):
        if isinstance(row, csv.Error):
            fail(number, f"malformed CSV ({row}); a quote inside a quoted cell must be doubled")
        elif row == names or not "".join(row).strip(" \t\r\n\x1a"):
            continue
        elif len(row) <= at or any(map(str.strip, row[len(names) :])):
            fail(number, f"{len(row)} cells under {len(names)} headings; quote text that holds {delimiter!r} or lines")
        else:
            id = row[id_at].strip() if id_at is not None and id_at < len(row) else None
            yield id, Piece(number, row[at], True)
