"""Tells a file's format, and cuts it into raw documents without parsing them."""

import re
from collections.abc import Iterator
from typing import IO, Any

from chemu.formats import aps
from chemu.formats.archives import Member, unpack
from chemu.formats.csv_rows import cut_csv
from chemu.formats.distinct_names import DistinctNames
from chemu.formats.document import OnError, RawDocument, ReadError
from chemu.formats.json_lines import cut_json_lines
from chemu.formats.limits import MAX_CHARACTERS, MAX_PDF_BYTES, MAX_RAW_CHARACTERS, TOO_MUCH_MARKUP, TOO_MUCH_TEXT
from chemu.formats.streams import NAME_THE_ENCODING, Piece, as_text, encoding_of, unreadable

_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".xml": "xml",
}
_PROLOG = r"\s*(?:(?:<\?[^>]*>|<!--.*?-->)\s*)*+"
_HTML = re.compile(rf"{_PROLOG}<(?:!doctype\s+html|html|head|body)\b", re.IGNORECASE | re.DOTALL)
_XML = re.compile(r"\s*<(?:\?xml\s|!DOCTYPE\s|us-patent-|ep-patent-|patent-application-|PATDOC)")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")


def _format(head: str, suffix: str, has_column: bool) -> str:
    """By content where that is plain, since offices name their files freely, and else by the name."""
    if not head.strip() and len(head) < 1000:
        return "text"
    if _HTML.match(head):
        return "html"
    if _XML.match(head):
        return "xml"
    if aps.START.search(head[:300]):
        return "aps"
    if _JSON.match(head):
        return "json"
    return _BY_SUFFIX.get(suffix, "csv" if has_column and not suffix else "text")


class _Cutter:
    def __init__(self, source: str, text_column: str | None, encoding: str | None, on_error: OnError) -> None:
        self.source, self.text_column, self.encoding, self.on_error = source, text_column, encoding, on_error

    def cut(self, member: Member) -> Iterator[RawDocument]:
        def fail(line: int | None, cause: str) -> None:
            self.on_error(ReadError(f"{member.where}, line {line}" if line else member.where, cause))

        stem, suffix = str(member.name).removesuffix(member.name.suffix), member.name.suffix.lower()
        if suffix == ".pdf" or member.head.lstrip().startswith(b"%PDF-"):
            if len(content := _at_most(member.stream, MAX_PDF_BYTES, b"")) > MAX_PDF_BYTES:
                fail(None, f"larger than the limit of {MAX_PDF_BYTES:,} bytes a PDF")
            else:
                yield RawDocument("pdf", stem, content, self.source, member.where)
            return
        try:
            encoding = encoding_of(member.head, self.encoding)
            head = member.head.decode(encoding, errors="replace")
        except LookupError as error:
            fail(None, str(error))
            return
        if len(_CONTROL.findall(head)) > 1 + len(head) / 50:
            fail(None, "binary, not text (for UTF-16 without a byte-order mark, use --encoding utf-16-le)")
            return
        if suffix == ".xml" and not member.head:
            fail(None, "empty, where a patent's XML was expected")
            return
        format = _format(head, suffix, self.text_column is not None)
        parser: Any = "text" if format in ("csv", "json") else format
        try:
            found = self.pieces(as_text(member.stream, encoding), format, head, suffix, fail)
            for count, (id, piece) in enumerate(found, 1):
                is_alone = format in ("text", "html") or (parser != "text" and count == 1)
                where = member.where if is_alone else f"{member.where}, line {piece.line}"
                where += f" ({id})" if id and parser != "text" and not is_alone else ""
                too_long = TOO_MUCH_TEXT if parser == "text" else TOO_MUCH_MARKUP
                if cause := (not piece.is_whole and too_long) or unreadable(id or "") or unreadable(piece.text):
                    self.on_error(ReadError(where, cause))
                else:
                    id = id or (stem if is_alone else f"{stem}:{count}")
                    yield RawDocument(parser, id, piece.text, self.source, where)
        except UnicodeError:
            fail(None, f"undecodable as {encoding}; {NAME_THE_ENCODING}")

    def pieces(self, text: IO[str], format: str, head: str, suffix: str, fail: Any) -> Iterator[tuple[Any, Piece]]:
        if format == "xml":
            from chemu.formats.patent_xml import cut_xml

            return cut_xml(text)
        if format == "aps":
            return aps.cut_aps(text)
        if format == "csv":
            return cut_csv(text, self.text_column or "text", suffix in (".tsv", ".tab"), fail)
        if format == "json":
            return cut_json_lines(text, head, self.text_column or "text", fail)
        limit = MAX_CHARACTERS if format == "text" else MAX_RAW_CHARACTERS
        content = _at_most(text, limit, "")
        return iter([(None, Piece(1, content, len(content) <= limit))])


def _at_most(file: IO[Any], limit: int, empty: Any) -> Any:
    """Read to the end or just past the limit, without setting aside room for all of the limit."""
    parts, size = [], 0
    while size <= limit and (part := file.read(1 << 20)):
        parts.append(part)
        size += len(part)
    return empty.join(parts)


def cut(
    file: IO[bytes], name: str, text_column: str | None, encoding: str | None, on_error: OnError
) -> Iterator[RawDocument]:
    """An id that comes again gets "#2", "#3" and so on."""
    distinct = DistinctNames()
    for raw in unpack(file, name, _Cutter(name, text_column, encoding, on_error).cut, on_error):
        yield raw._replace(id=distinct(raw.id))
