"""Files to documents. `read` is `cut_stream`, which is cheap, and then `parse`, which can run elsewhere."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from chemu.formats.aps import parse_aps
from chemu.formats.archives import reporting
from chemu.formats.builder import PARAGRAPH_NUMBER
from chemu.formats.cutting import cut
from chemu.formats.document import Block, Document, OnError, RawDocument, ReadError
from chemu.formats.limits import MAX_CHARACTERS, TOO_MUCH_TEXT

__all__ = ["Document", "RawDocument", "ReadError", "cut_stream", "files_in", "parse", "read", "read_stream"]

_LINE = re.compile(rf"(?=\S)(?:{PARAGRAPH_NUMBER.pattern})?[^\r\n]*")


def _raise(error: ReadError) -> None:
    raise error from None


def _parse(raw: RawDocument, on_error: OnError) -> Document:
    # lxml and PDFium load only when a file needs them.
    if raw.format == "xml":
        from chemu.formats.patent_xml import parse_xml

        return parse_xml(raw)
    if raw.format == "html":
        from chemu.formats.web_page import parse_html

        return parse_html(raw)
    if raw.format == "pdf":
        from chemu.formats.pdf import parse_pdf

        return parse_pdf(raw, on_error)
    if raw.format == "aps":
        return parse_aps(raw)
    assert isinstance(raw.content, str)
    blocks = tuple(Block("paragraph", *line.span(), line[1]) for line in _LINE.finditer(raw.content))
    return Document(raw.id, raw.content, raw.source, blocks=blocks)


def parse(raw: RawDocument, *, on_error: OnError | None = None) -> Document | None:
    """None if it cannot be read. A PDF with some scanned pages gives both an error and a document."""
    errors: list[ReadError] = []
    document = None
    try:
        document = _parse(raw, errors.append)
    except ReadError as error:
        errors.append(error)
    if document and len(document.text) > MAX_CHARACTERS:
        document, errors = None, [ReadError(raw.where, TOO_MUCH_TEXT)]
    for fault in errors:
        (on_error or _raise)(fault)
    return document


def cut_stream(
    file: IO[bytes],
    name: str,
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[RawDocument]:
    """The raw documents in an open binary file, one in memory at a time, each with its final id."""
    return cut(file, name, text_column, encoding, on_error or _raise)


def read_stream(
    file: IO[bytes],
    name: str,
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """As `read`, from an open binary file, which need not be seekable and is left open."""
    for raw in cut_stream(file, name, text_column=text_column, encoding=encoding, on_error=on_error):
        if document := parse(raw, on_error=on_error):
            yield document


def read(
    path: str | os.PathLike[str],
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """The documents in a file, or in a folder's files.

    `text_column` names the column of CSV or JSON Lines ("text"), and `encoding` that of text which is not Unicode.
    Each `ReadError` is raised or, given `on_error`, handed to it while the other documents go on.
    """
    for found in files_in([path]):
        with reporting(str(found), on_error or _raise), found.open("rb") as file:
            yield from read_stream(file, str(found), text_column=text_column, encoding=encoding, on_error=on_error)


def is_passed_over(name: str) -> bool:
    """Whether a file or folder of this name is left out where it is found in a folder."""
    return name.startswith((".", "__MACOSX")) or name.endswith(".ann")


def _files_in(path: Path, above: tuple[str, ...]) -> Iterator[Path]:
    try:
        entries = sorted(path.iterdir())
    except OSError:
        # Not a folder, or not one that opens: reading it names the cause.
        yield path
        return
    if (real := os.path.realpath(path)) not in above:
        for entry in entries:
            if not is_passed_over(entry.name):
                yield from _files_in(entry, (*above, real))


def files_in(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Path]:
    """Each path that is not a folder, and the files below each folder, sorted, without hidden and `.ann` files."""
    for path in paths:
        yield from _files_in(Path(path), ())
