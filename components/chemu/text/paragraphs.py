"""Paragraphs of a text, whether each has a line of its own or lines are wrapped at some width."""

import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from chemu.text.headings import PARAGRAPH_NUMBER, heading
from chemu.text.normal_form import normal_form

_LINE = re.compile(r"\S[^\n\r\f\v\x85\u2028\u2029]*")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\n\r]*\r|\u2029")
_DANGLING = re.compile(
    r"(?:[^\s-][-‐‑\u00ad]|[,(\[]|\b(?:of|in|and|or|the|an?|to|with|was|were|is|are|by|for|from|at|as|on|under))$"
)
_PLAIN_WORD = re.compile(r"[a-z]{2,}[,.;]?(?: |$)")
_TITLE = re.compile(r"(?:Preparation|Synthesis) of\b|[A-Z][A-Z ]{5,}$")
_SHORTEST_WIDTH, _LONGEST_WIDTH = 25, 200


class Paragraph(NamedTuple):
    """`text` is the normal form of what lies between the offsets, without the paragraph number."""

    start: int
    end: int
    text: str
    is_row: bool
    after_blank_line: bool


class _Line(NamedTuple):
    start: int
    text: str
    after_blank_line: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def _lines(text: str) -> list[_Line]:
    lines, end = [], 0
    for match in _LINE.finditer(text):
        lines.append(_Line(match.start(), match[0].rstrip(), bool(_BLANK_LINE.search(text, end, match.start()))))
        end = match.end()
    return lines


def _without_number(text: str) -> str:
    number = PARAGRAPH_NUMBER.match(text)
    return text[number.end() :] if number else text


def _may_be_wrapped(line: _Line, following: _Line) -> bool:
    return not (
        len(line.text) > _LONGEST_WIDTH
        or following.after_blank_line
        or PARAGRAPH_NUMBER.match(following.text)
        or "\t" in _without_number(line.text)
        or "\t" in following.text
    )


def _breaks_mid_sentence(line: str, following: str) -> bool:
    if len(line) < _SHORTEST_WIDTH:
        return False
    return bool(_DANGLING.search(line, len(line) - 6) or (line[-1] not in ".:;" and _PLAIN_WORD.match(following)))


def _wrapping_width(lines: list[_Line]) -> float | None:
    """The usual length of a full line, or None where lines are not wrapped."""
    lengths = [len(line.text) for line in lines]
    if sum(length for length in lengths if length > _LONGEST_WIDTH) > sum(lengths) / 4:
        return None
    full = [len(a.text) for a, b in pairwise(lines) if _may_be_wrapped(a, b) and _breaks_mid_sentence(a.text, b.text)]
    return median(full) if full else None


def _runs_on(line: str, following: str, width: float | None) -> bool:
    if width is None:
        return _breaks_mid_sentence(line, following) and len(following) <= _LONGEST_WIDTH and not heading(following)
    if _DANGLING.search(line, len(line) - 6) and (len(line) >= width / 2 or not heading(line)):
        return True
    next_word = following.split(maxsplit=1)[0]
    if len(line) + len(next_word) < 0.85 * width:
        return False
    ends_sentence = line[-1] in ".:;"
    if _TITLE.match(following):
        return False
    if found := heading(following):
        label, rest = found
        if label.is_bare:
            return not (ends_sentence and rest and not _PLAIN_WORD.match(rest))
        return not (ends_sentence or not following.endswith(".") and not _PLAIN_WORD.match(rest))
    return not ends_sentence or len(line) + len(next_word.split("-")[0]) >= width - 1


def paragraphs(text: str) -> list[Paragraph]:
    """In order, without the gaps between them. A heading and a table row are paragraphs too."""
    lines = _lines(text)
    width = _wrapping_width(lines)
    found, first = [], 0
    for i, line in enumerate(lines, 1):
        if i < len(lines) and _may_be_wrapped(line, lines[i]) and _runs_on(line.text, lines[i].text, width):
            continue
        body = _without_number(text[lines[first].start : line.end])
        is_row = "\t" in body or body.count(" & ") > 1 or body.count("|") > 1
        found.append(Paragraph(lines[first].start, line.end, normal_form(body), is_row, lines[first].after_blank_line))
        first = i
    return found
