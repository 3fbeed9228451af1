"""Paragraphs of a text, whether each has a line of its own or lines are wrapped at some width."""

import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from chemu.text.headings import PARAGRAPH_NUMBER, heading
from chemu.text.normal_form import normal_form

_LINE = re.compile(r"\S[^\n\r\f\v\x85\u2028\u2029]*")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\n\r]*\r|\u2029")
_COLUMN_GAP = re.compile(r"(?<=\S) {3,}(?=\S)")
_DANGLING = re.compile(
    r"(?:[^\s-][-‐‑\u00ad]|[,(\[]|\b(?:of|in|and|or|the|an?|to|with|was|were|is|are|by|for|from|at|as|on|under|title)"
    r"|[a-z(] ?(?:Example|Ex\.|Step|Intermediate|Compound|Method|Preparation|Procedure|Reaction|Reference))$"
)
_PLAIN_WORD = re.compile(r"[a-z]{2,}[,.;]?(?: |$)")
_MID_SENTENCE = re.compile(rf"\(?{_PLAIN_WORD.pattern}|\([\d.]+ ?m?[glL]\b")
_TITLE = re.compile(r"(?:Preparation|Synthesis) of\b|[A-Z][A-Z ]{5,}$")
_ENDS_IN_RESULT = re.compile(
    r"(?:%|yield|\d ?H(?:, ?\w+)?|\dH?z|[(\[ ]M ?[+-] ?\w+[)\]]? ?[+-]?(?: ?[=:]? ?[\d.]+)?"
    r"|(?:m/z|[Ff]ound):? [\d.]+)\)?\.$"
)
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
    is_row: bool
    after_blank_line: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def _lines(text: str) -> list[_Line]:
    lines, end = [], 0
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        lines.append(_Line(match.start(), line, _is_row(line), bool(_BLANK_LINE.search(text, end, match.start()))))
        end = match.end()
    return lines


def _without_number(text: str) -> str:
    number = PARAGRAPH_NUMBER.match(text)
    return text[number.end() :] if number else text


def _is_row(line: str) -> bool:
    line = _without_number(line)
    if line.count("\t") == 1 and (found := heading(line)) and line.find("\t") - found[0].end in (0, 1):
        return False  # the tab only sets a label off
    if line.count("\t") == 1 and ":\t" in line:
        return False  # or a field's value
    has_borders = "\t" in line or line.count(" & ") > 1 or line.count("|") > 1
    return has_borders or ("   " in line and len(_COLUMN_GAP.findall(line)) > 1)


def _may_be_wrapped(line: _Line, following: _Line) -> bool:
    return not (
        len(line.text) > _LONGEST_WIDTH
        or following.after_blank_line
        or following.is_row
        or line.is_row
        or PARAGRAPH_NUMBER.match(following.text)
    )


def _dangles(line: str) -> bool:
    return bool(_DANGLING.search(line, len(line) - 15))


def _breaks_mid_sentence(line: str, following: str) -> bool:
    if len(line) < _SHORTEST_WIDTH:
        return False
    closes_bracket = line.rfind("(") > line.rfind(")") and 0 <= following.find(")") < (following + "(").find("(")
    return closes_bracket or _dangles(line) or (line[-1] not in ".:" and bool(_MID_SENTENCE.match(following)))


def _wrapping_width(lines: list[_Line]) -> float | None:
    """The usual length of a full line, or None where lines are not wrapped."""
    lengths = [len(line.text) for line in lines if not line.is_row]
    if sum(length for length in lengths if length > _LONGEST_WIDTH) > sum(lengths) / 4:
        return None
    full = [len(a.text) for a, b in pairwise(lines) if _may_be_wrapped(a, b) and _breaks_mid_sentence(a.text, b.text)]
    return median(full) if full else None


def _opens_paragraph(line: str, after_stop: bool) -> bool:
    """Whether a line that follows a full one is a heading, and not a label that a sentence mentions."""
    found = heading(line)
    if found is None:
        return bool(_TITLE.match(line)) or (after_stop and line.startswith("The following"))
    label, rest = found
    if _PLAIN_WORD.match(rest) and not label.is_step:
        return False
    if label.is_bare:
        return bool(rest) and (bool(_TITLE.match(rest)) or (after_stop and not _PLAIN_WORD.match(rest)))
    stands_alone = not rest and not line.endswith((".", ")"))
    is_mention = line.lstrip("(")[0].islower() or label.kind == "compound" or line.startswith(",", label.end)
    return after_stop or (not is_mention and (stands_alone or not line.endswith(".")))


def _runs_on(line: str, following: str, width: float | None) -> bool:
    if width is None:
        return _breaks_mid_sentence(line, following) and len(following) <= _LONGEST_WIDTH and not heading(following)
    if _dangles(line) and (len(line) >= width / 2 or not heading(line)):
        return True
    # A line is full if the next word would not have fitted on it.
    next_word = following.split(maxsplit=1)[0]
    if len(line) + len(next_word) < 0.85 * width or _opens_paragraph(following, after_stop=line[-1] == "."):
        return False
    if line[-1] not in ".:" or _PLAIN_WORD.match(following):
        return True
    is_full = len(line) + len(next_word.split("-")[0]) >= 0.95 * width
    return is_full and not _ENDS_IN_RESULT.search(line, len(line) - 30)


def paragraphs(text: str) -> list[Paragraph]:
    """In order, without the gaps between them. A heading and a table row are paragraphs too."""
    lines = _lines(text)
    width = _wrapping_width(lines)
    found, first = [], 0
    for i, line in enumerate(lines, 1):
        if i < len(lines) and _may_be_wrapped(line, lines[i]) and _runs_on(line.text, lines[i].text, width):
            continue
        start = lines[first].start
        body = normal_form(_without_number(text[start : line.end]))
        found.append(Paragraph(start, line.end, body, line.is_row, lines[first].after_blank_line))
        first = i
    return found
