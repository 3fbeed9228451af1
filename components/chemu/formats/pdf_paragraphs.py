"""Paragraphs, headings and tables, rebuilt from a PDF's lines."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from chemu.formats.builder import PARAGRAPH_NUMBER
from chemu.formats.document import BlockKind
from chemu.formats.pdf_columns import Column
from chemu.formats.pdf_lines import Line, lines_of, quantile
from chemu.formats.pdf_margins import HEADING
from chemu.formats.wrapping import ends_inside_name

_MARKER = re.compile(r"\[\d{4,5}\]|[•·▪◦–-]|\(?[a-zA-Z]\)|\(?[ivx]{1,4}\)|\(\d{1,2}\)|\d{1,3}[.)]")
_SENTENCE_END = re.compile(r"[.:;!?][)\"”]?\Z")
_HYPHENATED = re.compile(r"([^\W\d_]{1,40})[-‐]\Z")
_LETTERS = re.compile(r"[^\W\d_]+")
_PREFIXES = {"tert", "sec", "cis", "trans", "endo", "exo", "ortho", "meta", "para", "rac", "off", "non", "half"}
_CLAIMS = re.compile(r"(?i)(?:claims|what is claimed is|we claim|i claim|the invention claimed is):?")


class _Spelling:
    """Tells a hyphen that only broke a line from one in the name, by how the document spells words elsewhere."""

    def __init__(self, lines: list[Line]) -> None:
        text = "\n".join(line.text for line in lines).lower()
        self.words = set(_LETTERS.findall(text))
        self.pairs = set(re.findall(r"\b([^\W\d_]+)[-‐](?=([^\W\d_]+))", text))
        votes = Counter(self._is_one_word(upper.text, lower.text) for upper, lower in pairwise(lines))
        self.hyphenates = votes[True] > votes[False]

    def _halves(self, line: str, following: str) -> tuple[str, str] | None:
        head, tail = _HYPHENATED.search(line[-41:]), _LETTERS.match(following)
        if not head or not tail or min(len(head[1]), len(tail[0])) < 2 or head[1][-1].isupper() != tail[0][0].isupper():
            return None
        return head[1].lower(), tail[0].lower()

    def _is_one_word(self, line: str, following: str) -> bool | None:
        if not (halves := self._halves(line, following)):
            return None
        return False if halves in self.pairs else "".join(halves) in self.words or None

    def wrapped(self, line: str, following: str) -> str:
        """The line as it stands before the text that follows it."""
        if line.endswith("\u00ad"):
            return line[:-1]
        if not ends_inside_name(line, following):
            return line + " "
        halves = self._halves(line, following)
        if halves and self.hyphenates and halves[0] not in _PREFIXES and halves not in self.pairs:
            return line[:-1]
        return line


class _Layout:
    """How this document wraps and spaces its lines, learnt from those that end in the middle of a sentence."""

    def __init__(self, lines: list[Line]) -> None:
        wraps = [
            (upper, lower)
            for upper, lower in pairwise(lines)
            if upper.text[-1].islower() and lower.text[0].islower() and upper.room < 0.3 * upper.width
            if len(upper.cells) == len(lower.cells) == 1
        ]
        drops = [lower.drop / lower.size for _, lower in wraps if lower.drop]
        every_drop = [line.drop / line.size for line in lines if line.drop]
        self.pitch = quantile(drops, 0.3) if len(drops) >= 3 else quantile(every_drop or [1.2], 0.1)
        self.is_justified = len(wraps) >= 3 and quantile([abs(line.room) / line.size for line, _ in wraps], 0.8) < 0.15
        # Text that was wrapped at a count of characters, before it was set, has lines of any width.
        self.longest = quantile([len(upper.text) for upper, _ in wraps] or [0], 1)
        overlong = sum(len(line.text) > self.longest + 2 for line in lines if len(line.cells) == 1)
        self.counts_characters = False
        by_width = sum(self._spare(*pair) > 0.3 for pair in wraps)
        self.counts_characters = True
        by_count = sum(self._spare(*pair) > 0.3 for pair in wraps)
        self.counts_characters = by_count < by_width / 2 and overlong <= len(lines) / 20
        spare = [self._spare(*pair) for pair in wraps]
        self.tolerance = max(0.3, quantile(spare, 0.9) * 1.5) if len(spare) >= 10 else 0.3

    def _spare(self, upper: Line, lower: Line) -> float:
        """The room that the upper line would still have with the lower one's first word, in font sizes."""
        first = lower.words[0]
        if self.counts_characters:
            return (self.longest - len(upper.text) - 1 - len(first.text)) / 2
        return (upper.room - (first.right - first.left)) / upper.size - 0.3

    def is_spaced(self, upper: Line, lower: Line) -> bool:
        # Sub- and superscripts push lines apart.
        pushed = sum(
            any(word.has_script or word.size < 0.9 * line.size for word in line.words) for line in (upper, lower)
        )
        return lower.drop is not None and lower.drop / max(upper.size, lower.size) > self.pitch + 0.2 + 0.2 * pushed

    def is_break(self, before: Line | None, upper: Line, lower: Line) -> bool:
        """`before` is the line above `upper`, if in the same paragraph."""
        if PARAGRAPH_NUMBER.match(lower.text) or self.is_spaced(upper, lower) or _CLAIMS.fullmatch(lower.text):
            return True
        is_open = ends_inside_name(upper.text, lower.text)
        if abs(upper.size - lower.size) > 0.08 * upper.size and len(lower.text) > 3 and not is_open:
            return True
        is_centred = upper.indent > upper.size and abs(upper.indent - upper.room) < 0.5 * upper.size
        spare = self._spare(upper, lower) + (upper.indent / upper.size if is_centred else 0)
        if spare > self.tolerance:
            return not (is_open and upper.room + upper.indent * is_centred < 0.25 * upper.width)
        if is_open:
            return False
        if self.is_justified and upper.room > upper.size and len(upper.words) > 1 and not is_centred:
            return True
        has_ended = bool(_SENTENCE_END.search(upper.text[-2:]))
        if upper.is_bold != lower.is_bold and (upper.is_bold or has_ended) and not lower.text[0].islower():
            return True
        if lower.indent - upper.indent > 0.7 * lower.size and not is_centred:
            # After a paragraph's first line, an indent may be a hanging one.
            return before is not None or has_ended
        if not before and HEADING.match(upper.text) and re.match(r"(?:To|A|The|In|Into) ", lower.text):
            return not has_ended
        return has_ended and bool(HEADING.match(lower.text) or _MARKER.fullmatch(lower.words[0].text))


def _untab_marker(line: Line) -> None:
    """A list's or paragraph's number stands apart from its text without making a table."""
    if len(line.cells) == 2 and _MARKER.fullmatch(line.cells[0][2]) and len(line.cells[1][2]) > 2:
        line.cells = [(line.cells[0][0], line.cells[1][1], line.text.replace("\t", " "))]


def _row_ends(lines: list[Line]) -> list[int]:
    """For each line, the last one of its table row. Cells are drawn one by one, so a row's lines interleave."""
    ends = list(range(len(lines)))
    for index, line in enumerate(lines):
        last_drawn = max(word.order for word in line.words)
        for later in range(index + 1, min(index + 12, len(lines))):
            if lines[later].drop is None:
                break
            if 0 < last_drawn - min(word.order for word in lines[later].words) < 150:
                ends[index] = later
    return ends


def _table_row(lines: list[Line], spelling: _Spelling) -> str:
    cells: list[tuple[float, float, str]] = []
    for line in lines:
        for left, right, text in line.cells:
            index = next((index for index, cell in enumerate(cells) if cell[0] < right and left < cell[1]), None)
            if index is None:
                cells.append((left, right, text))
            else:
                start, end, above = cells[index]
                cells[index] = min(start, left), max(end, right), spelling.wrapped(above, text) + text
    return "\t".join(text for _, _, text in sorted(cells))


def _groups(lines: list[Line], layout: _Layout) -> Iterator[tuple[bool, list[Line]]]:
    """The lines of each table row (True) and paragraph (False)."""
    ends = _row_ends(lines)
    start = 0
    while start < len(lines):
        end, index = ends[start], start
        while (index := index + 1) <= end:
            end = max(end, ends[index])
        is_row = any(len(line.cells) > 1 for line in lines[start : end + 1])
        end = end if is_row else start
        while end + 1 < len(lines) and len(lines[end + 1].cells) == 1:
            upper, lower = lines[end], lines[end + 1]
            if is_row:
                last_cell = max(line.cells[-1][0] for line in lines[start : end + 1])
                is_under_last = lower.cells[0][0] > last_cell - lower.size and ends[end + 1] == end + 1
                if lower.drop is None or layout.is_spaced(upper, lower) or not is_under_last:
                    break
            elif any(len(line.cells) > 1 for line in lines[end + 1 : ends[end + 1] + 1]) or layout.is_break(
                lines[end - 1] if end > start else None, upper, lower
            ):
                break
            end += 1
        yield is_row, lines[start : end + 1]
        start = end + 1


def _paragraph(lines: list[Line], spelling: _Spelling) -> str:
    parts = []
    for upper, lower in pairwise(lines):
        last, first = upper.words[-1], lower.words[0]
        # A name that is longer than a line is cut wherever the line ends.
        is_cut = upper.room < upper.size and last.right - last.left + first.right - first.left > upper.width
        is_cut = is_cut and not last.has_space and upper.text[-1] not in "-‐" and len(upper.words) == 1
        parts.append(upper.text if is_cut else spelling.wrapped(upper.text, lower.text))
    return "".join([*parts, lines[-1].text])


def paragraphs(columns: list[Column]) -> Iterator[tuple[BlockKind, str]]:
    lines = lines_of(columns)
    for line in lines:
        _untab_marker(line)
    spelling, in_claims = _Spelling(lines), False
    for is_table, run in groupby(_groups(lines, _Layout(lines)), key=lambda group: group[0]):
        if is_table:
            yield "table", "\n".join(_table_row(row, spelling) for _, row in run)
            continue
        for _, group in run:
            text = _paragraph(group, spelling)
            if _CLAIMS.fullmatch(text):
                in_claims = True
                yield "heading", "Claims"
            elif len(group) <= 3 and all(line.is_bold for line in group) or (len(text) < 30 and HEADING.match(text)):
                yield "heading", text
            else:
                yield "claim" if in_claims else "paragraph", text
