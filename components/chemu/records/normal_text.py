"""A whole text in normal form, a paragraph a line and a tab between cells, with the way back to its offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import takewhile

from chemu.text.headings import PARAGRAPH_NUMBER
from chemu.text.normal_form import SPELLED_SYMBOL, normal_form
from chemu.text.paragraphs import paragraphs

_ODD = rf"(?:[^\x00-\x7f\s]|`|{SPELLED_SYMBOL})"
_CHANGED = re.compile(rf"\u00ad\s+|[-‐‑–−](?<=\S.)\s+|{_ODD}|\s\s+|[^\S ]")
_CELL_BORDER = re.compile(r" *\t *| +& +| *\| *")
_WIDE_GAP = re.compile(r"(?<![.,;: ]) {2,}|(?<! ) {3,}")
_LINE = re.compile(r"\S[^\n\r]*")
_RULE = re.compile(r"[-_=|:+ \t]{4,}")
_LISTED_HEADER = re.compile(
    r"^[A-Za-z][\w .()%°]{0,30}(?P<mark>[;,]) (?:[\w .()%°/]{1,30}(?P=mark) ){1,12}[\w .()%°/]{1,30}\r?$", re.MULTILINE
)


def _listed_rows(text: str) -> dict[int, re.Pattern[str]]:
    """Where the rows of tables set with semicolons or commas begin: lines with as many as the header above them."""
    rows: dict[int, re.Pattern[str]] = {}
    for header in _LISTED_HEADER.finditer(text):
        border = re.compile(f" *{header['mark']} +")
        count, lines = len(border.findall(header[0])), _LINE.finditer(text, header.start())
        found = [line.start() for line in takewhile(lambda line: len(border.findall(line[0])) == count, lines)]  # noqa: B023
        if len(found) > 1 and "yield" in header[0].lower():
            rows |= dict.fromkeys(found, border)
    return rows


def _blocks(text: str) -> Iterator[tuple[int, int, re.Pattern[str] | None]]:
    """Each paragraph, with the border between its cells if it is a row."""
    listed = _listed_rows(text)
    for paragraph in paragraphs(text):
        number = PARAGRAPH_NUMBER.match(text, paragraph.start, paragraph.end)
        start, end = number.end() if number else paragraph.start, paragraph.end
        if paragraph.is_row:
            while start and text[start - 1] == "\t" and not number:  # empty first cells
                start -= 1
            yield start, end, _CELL_BORDER if _CELL_BORDER.search(text, start, end) else _WIDE_GAP
            continue
        for line in _LINE.finditer(text, start, end) if listed else ():
            if line.start() in listed:
                yield start, line.start(), None
                yield *line.span(), listed[line.start()]
                start = line.end()
        yield start, end, None


class NormalText:
    def __init__(self, given: str) -> None:
        self.given = given
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._sources: list[tuple[int, int]] = []
        self._length = 0
        for start, end, border in _blocks(given):
            if given[start:end].strip() and not _RULE.fullmatch(given, start, end):
                self._add_line(start, end, border)
        self.text = "".join(self._pieces)
        self._source_starts = [start for start, _ in self._sources]

    def _add(self, piece: str, start: int, end: int) -> None:
        if piece:
            self._pieces.append(piece)
            self._starts.append(self._length)
            self._sources.append((start, end))
            self._length += len(piece)

    def _add_line(self, start: int, end: int, border: re.Pattern[str] | None) -> None:
        for gap in border.finditer(self.given, start, end) if border else ():
            self._add_words(start, gap.start())
            self._add("\t", *gap.span())
            start = gap.end()
        self._add_words(start, end)
        self._add("\n", end, end)

    def _add_words(self, start: int, end: int) -> None:
        words = self.given[start:end]
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
        for match in _CHANGED.finditer(self.given, start, end):
            self._add(self.given[start : match.start()], start, match.start())
            self._add(" " if match[0].isspace() else normal_form(match[0]), *match.span())
            start = match.end()
        self._add(self.given[start:end], start, end)

    def to_given(self, start: int, end: int) -> tuple[int, int]:
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        given_start = min(self._sources[first][0] + start - self._starts[first], self._sources[first][1])
        if end - self._starts[last] >= len(self._pieces[last]):
            return given_start, self._sources[last][1]
        return given_start, min(self._sources[last][0] + end - self._starts[last], self._sources[last][1])

    def from_given(self, offset: int) -> int:
        i = bisect_right(self._source_starts, offset) - 1
        if i < 0:
            return 0
        start, end = self._sources[i]
        length = len(self._pieces[i])
        return self._starts[i] + (0 if offset == start else length if offset >= end else min(offset - start, length))
