"""Bytes as text, and a long text as pieces of bounded size."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from chemu.formats.limits import MAX_RAW_CHARACTERS

_BOMS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_DECLARED = re.compile(rb"""(?:<\?xml\s[^>]{0,200}?encoding|<meta\s[^>]{0,200}?charset)\s*=\s*["']?([\w.:-]+)""", re.I)
_UNREADABLE = re.compile("[\0\ud800-\udfff]")
_CHUNK = 1 << 16
_LONGEST_BORDER = 64
NAME_THE_ENCODING = "save it as UTF-8, or name its encoding, such as --encoding cp1252"


def encoding_of(head: bytes, chosen: str | None) -> str:
    """By the byte-order mark, else the user's choice, else what XML or HTML declares, else UTF-8."""
    marked = next((name for mark, name in _BOMS.items() if head.startswith(mark)), None)
    declared = head.lstrip().startswith(b"<") and _DECLARED.search(head)
    if marked or chosen or not declared:
        return marked or chosen or "utf-8"
    name = codecs.lookup(declared[1].decode()).name
    # As in browsers: Latin-1 means Windows-1252, and a declaration that reads as ASCII is not in UTF-16.
    return {"iso8859-1": "cp1252", "utf-16": "utf-8"}.get(name, name)


def as_text(stream: IO[bytes], encoding: str) -> io.TextIOWrapper:
    """Bad bytes are kept for `unreadable` to find, so that they cost one document and not the file."""
    return io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")


def unreadable(text: str) -> str | None:
    """Why this is not text, if it is not."""
    if not (found := _UNREADABLE.search(text)):
        return None
    before = text[max(0, found.start() - 20) : found.start()]
    if found[0] == "\0":
        return f"binary: a NUL character after {before!r}"
    return f"undecodable: byte 0x{ord(found[0]) & 0xFF:02X} after {before!r}; {NAME_THE_ENCODING}"


class Piece(NamedTuple):
    line: int
    text: str
    is_whole: bool  # If not, it was over the limit and `text` is its beginning.


def pieces(text: IO[str], border: re.Pattern[str]) -> Iterator[Piece]:
    """Cut before each match, or at its group if it has one. Blank pieces are passed over."""
    held: list[str] = []
    size, line, lines, rest = 0, 1, 0, ""
    while True:
        chunk = text.read(_CHUNK)
        window = rest + chunk
        # A border may straddle two chunks, so the end of one is searched again with the next.
        settled = max(0, len(window) - _LONGEST_BORDER) if chunk else len(window)
        cuts = [match.start(match.lastindex or 0) for match in border.finditer(window) if match.start() < settled]
        settled = max([settled, *cuts])
        for index, (start, end) in enumerate(zip([0, *cuts], [*cuts, settled], strict=True)):
            size += end - start
            lines += window.count("\n", start, end)
            if size > MAX_RAW_CHARACTERS:
                del held[2:]
            else:
                held.append(window[start:end])
            if index < len(cuts) or not chunk:
                whole, held = "".join(held), []
                if content := whole.lstrip("\ufeff \t\r\n\x1a"):
                    blank_lines = whole.count("\n", 0, len(whole) - len(content))
                    yield Piece(line + blank_lines, content, size <= MAX_RAW_CHARACTERS)
                size, line, lines = 0, line + lines, 0
        if not chunk:
            return
        rest = window[settled:]
