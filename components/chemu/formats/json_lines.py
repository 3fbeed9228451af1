"""JSON Lines with a named text field, and the same objects as one JSON array."""

import json
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from chemu.formats.csv_rows import column_named, no_such_column
from chemu.formats.limits import TOO_MUCH_MARKUP
from chemu.formats.streams import Piece, pieces

_LINE_END = re.compile(r"[\r\n]")
# An array, or an object spread over lines, is one value: it ends where the next begins at the margin.
_SPREAD = re.compile(r"\s*(?:\[\s*(?:\{|\]\s*\Z)|\{[ \t]*[\r\n])")
_NEXT_VALUE = re.compile(r"[\r\n]\}\s{1,9}()\{")
_ROWS_TO_FIND_COLUMN = 100


def _objects(text: IO[str], head: str, fail: Callable[[int | None, str], None]) -> Iterator[tuple[int, dict[str, Any]]]:
    for piece in pieces(text, _NEXT_VALUE if _SPREAD.match(head) else _LINE_END):
        if not piece.is_whole:
            fail(piece.line, TOO_MUCH_MARKUP)
            continue
        try:
            # Numbers stay as written, since only an id can be one.
            value = json.loads(piece.text, parse_int=_Number, parse_float=_Number)
        except json.JSONDecodeError as error:
            fail(piece.line + error.lineno - 1, f"malformed JSON: {error.msg} (column {error.colno})")
        except RecursionError:
            fail(piece.line, "JSON nested deeper than the limit of about 1,000")
        else:
            for row in value if isinstance(value, list) else [value]:
                if isinstance(row, dict):
                    yield piece.line, row
                else:
                    fail(piece.line, "not a JSON object")


class _Number(str):
    pass


def _field(row: dict[str, Any], name: str) -> list[Any]:
    values = list(row.values())
    return [values[index] for index in column_named(list(row), name)]


def cut_json_lines(
    text: IO[str], head: str, column: str, fail: Callable[[int | None, str], None]
) -> Iterator[tuple[str | None, Piece]]:
    """Each object's id and text. A list of strings is read as paragraphs."""
    # Until some row has the column, it may be the name that is wrong: that is one error, not one a row.
    lacking: list[tuple[int, str]] = []
    is_found = False
    for line, row in _objects(text, head, fail):
        found = _field(row, column)
        is_found = is_found or bool(found)
        if not found:
            lacking.append((line, no_such_column(column, list(row))))
        while is_found and lacking:
            fail(*lacking.pop(0))
        if len(lacking) == _ROWS_TO_FIND_COLUMN:
            break
        if found:
            paragraphs = found[0] if isinstance(found[0], list) else ["" if found[0] is None else found[0]]
            if all(type(paragraph) is str for paragraph in paragraphs):
                id = next((value.strip() for value in _field(row, "id") if isinstance(value, str)), None)
                yield id, Piece(line, "\n".join(paragraphs), True)
            else:
                fail(line, f"{column!r} is not a string or a list of strings")
    if lacking:
        fail(None, lacking[0][1])
