"""Paragraphs, headings and tables, rebuilt from a PDF's lines."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from chemu.formats.builder import PARAGRAPH_NUMBER
from chemu.formats.document import BlockKind
from chemu.formats.pdf_columns import Column
from chemu.formats.pdf_lines import Line, Part, lines_of, quantile
from chemu.formats.pdf_margins import HEADING
from chemu.formats.pdf_spelling import Spelling
from chemu.formats.pdf_tables import is_row, row_ends, table
from chemu.formats.wrapping import ends_inside_name

_MARKER = re.compile(r"\[\d{4,5}\]|[•·▪◦–-]|\(?[a-zA-Z]\)|\(?[ivx]{1,4}\)|\(\d{1,2}\)|\d{1,3}[.)]")
_SENTENCE_END = re.compile(r"[.:;!?][)\"”]?\Z")
_OPENING = re.compile(r"(?:To|Into|The|This) [a-z]|A (?:solution|mixture|suspension|stirred)")
_MID_SENTENCE = re.compile(r" (?:of|with|the|give|added|to)\Z")
# Browsers break a line after a hyphen, but not before a digit.
_UP_TO_HYPHEN = re.compile(r".+?-(?=\D)")
_CLAIMS = re.compile(r"(?i)(?:claims|what is claimed is|we claim|i claim|the invention claimed is):?")


class _Layout:
    """How this document wraps and spaces its lines, learnt from those that end in the middle of a sentence."""

    def __init__(self, lines: list[Line]) -> None:
        wraps = [
            (upper, lower)
            for upper, lower in pairwise(lines)
            if upper.text[-1].islower() and lower.text[0].islower() and upper.room < 0.3 * upper.width
            if len(upper.cells) == len(lower.cells) == 1
        ]
        self.has_wraps = bool(wraps)
        drops = [lower.drop / lower.size for _, lower in wraps if lower.drop]
        every_drop = [line.drop / line.size for line in lines if line.drop]
        self.pitch = quantile(drops, 0.3) if len(drops) >= 3 else quantile(every_drop or [1.2], 0.1)
        self.is_justified = len(wraps) >= 3 and quantile([abs(line.room) / line.size for line, _ in wraps], 0.8) < 0.15
        self.wraps_flush = len(wraps) >= 5 and quantile([line.indent / line.size for _, line in wraps], 0.95) < 0.5
        # Text that was wrapped at a count of characters, before it was set, has lines of any width.
        self.longest = quantile([len(upper.text) for upper, _ in wraps] or [0], 1)
        overlong = sum(len(line.text) > self.longest + 2 for line in lines if len(line.cells) == 1)
        self.counts_characters = self.breaks_at_hyphens = False
        by_width = sum(self._spare(*pair) > 0.3 for pair in wraps)
        self.counts_characters = True
        by_count = sum(self._spare(*pair) > 0.3 for pair in wraps)
        self.counts_characters = by_count < by_width / 2 and overlong <= len(lines) / 20
        spare = [self._spare(*pair) for pair in wraps]
        self.tolerance = max(0.3, quantile(spare, 0.9) * 1.5) if len(spare) >= 10 else 0.3
        before_names = [
            (upper, lower)
            for upper, lower in pairwise(lines)
            if _MID_SENTENCE.search(upper.text[-6:]) and _UP_TO_HYPHEN.match(lower.words[0].text)
        ]
        self.breaks_at_hyphens = True
        misfits = sum(self._spare(*pair) > self.tolerance for pair in before_names)
        self.breaks_at_hyphens = len(before_names) >= 5 and misfits <= len(before_names) / 10

    def _spare(self, upper: Line, lower: Line) -> float:
        """The room that the upper line would still have with the lower one's first word, in font sizes."""
        first = lower.words[0]
        if self.counts_characters:
            return (self.longest - len(upper.text) - 1 - len(first.text)) / 2
        width = first.right - first.left
        if self.breaks_at_hyphens and (part := _UP_TO_HYPHEN.match(first.text)):
            width = min(width, width * len(part[0]) / len(first.text) + 1.5 * first.size)
        return (upper.room - width) / upper.size - 0.3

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
        if not before and len(upper.words) <= 3 and HEADING.match(upper.text) and upper.text[-1] not in ":.":
            return True
        if self.is_justified and upper.room > upper.size and len(upper.words) > 1 and not is_centred:
            return True
        has_ended = bool(_SENTENCE_END.search(upper.text[-2:]))
        if upper.is_bold != lower.is_bold and (upper.is_bold or has_ended) and not lower.text[0].islower():
            return True
        if self.wraps_flush and lower.indent > 0.7 * lower.size and not is_centred and not lower.text[0].islower():
            return True
        if lower.indent - upper.indent > 0.7 * lower.size and not is_centred:
            # After a paragraph's first line, an indent may be a hanging one.
            return before is not None or has_ended
        if not has_ended:
            # A name as a heading, which happens to fill its line.
            return bool(
                _OPENING.match(lower.text) or (not before and HEADING.match(upper.text) and lower.text[:2] == "A ")
            )
        return not self.has_wraps or bool(HEADING.match(lower.text) or _MARKER.fullmatch(lower.words[0].text))


def _untab_marker(line: Line) -> None:
    """A list's or paragraph's number stands apart from its text without making a table."""
    first, last = line.cells[0], line.cells[-1]
    is_item = _MARKER.fullmatch(first.text) and last.left - first.right < 4 * line.size and " " in last.text
    if len(line.cells) == 2 and (is_item or PARAGRAPH_NUMBER.fullmatch(first.text)):
        line.cells = [Part(first.left, last.right, f"{first.text} {last.text}")]


def _groups(lines: list[Line], layout: _Layout) -> Iterator[tuple[bool, list[Line]]]:
    """The lines of each table row (True) and paragraph (False)."""
    ends = row_ends(lines)
    starts_row = [is_row(lines[start : end + 1]) for start, end in enumerate(ends)]
    start = 0
    stops: list[float] = []
    while start < len(lines):
        # A row may have one cell alone, which begins where a later cell of the row above does.
        starts_row[start] |= any(abs(lines[start].cells[0].left - stop) < 0.1 * lines[start].size for stop in stops)
        end = ends[start] if starts_row[start] else start
        last_cell = max(line.cells[-1].left for line in lines[start : end + 1])
        while end + 1 < len(lines) and not starts_row[end + 1]:
            upper, lower = lines[end], lines[end + 1]
            if starts_row[start]:
                # Only the last cell's further lines are drawn after the rest of the row.
                is_under_last = lower.cells[0].left > last_cell - lower.size
                if lower.drop is None or layout.is_spaced(upper, lower) or not is_under_last:
                    break
            elif layout.is_break(lines[end - 1] if end > start else None, upper, lower):
                break
            end += 1
        lefts = sorted(cell.left for line in lines[start : end + 1] for cell in line.cells)
        later = [left for left in lefts if left > lefts[0] + 3 * lines[start].size]
        stops = (later or stops) if starts_row[start] else []
        yield starts_row[start], lines[start : end + 1]
        start = end + 1


def paragraphs(columns: list[Column]) -> Iterator[tuple[BlockKind, str]]:
    lines = lines_of(columns)
    for line in lines:
        _untab_marker(line)
    spelling, in_claims = Spelling(lines), False
    for is_table, run in groupby(_groups(lines, _Layout(lines)), key=lambda group: group[0]):
        groups = [group for _, group in run]
        if is_table:
            yield "table", table(groups, spelling)
            continue
        for group in groups:
            text = spelling.joined(group)
            if _CLAIMS.fullmatch(text):
                in_claims = True
                yield "heading", "Claims"
            elif len(group) <= 3 and all(line.is_bold for line in group) or (len(text) < 30 and HEADING.match(text)):
                yield "heading", text
            else:
                yield "claim" if in_claims else "paragraph", text
