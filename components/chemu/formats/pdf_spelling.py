"""How the end of one line of a PDF joins the start of the next."""

import re
from collections import Counter
from itertools import pairwise

from chemu.formats.pdf_lines import Line
from chemu.formats.wrapping import ends_inside_name

_HYPHENATED = re.compile(r"([^\W\d_]{1,40})[-‐]\Z")
_WORD_END = re.compile(r"(?:[aio]ne|ate|ide|ole|ic|[.;:]|[a-z)\]]{2},)\Z", re.IGNORECASE)
_NAME_START = re.compile(r"[\d,]+-|(?:tert|sec|cis|trans)-")
# Browsers also break before a bond's dash, and between two ligands.
_INSIDE_FORMULA = re.compile(r"(?:—[^\s—,;]+|[A-Z]\S*[\d)])\n—(?! )|[A-Za-z\d]\([A-Z][A-Za-z]*\)\n\([A-Z][A-Za-z]")
_LETTERS = re.compile(r"[^\W\d_]+")
_PREFIXES = {"tert", "sec", "cis", "trans", "endo", "exo", "ortho", "meta", "para", "rac", "off", "non", "half"}


class Spelling:
    """Tells a hyphen that only broke a line from one in the name, by how the document spells words elsewhere."""

    def __init__(self, lines: list[Line]) -> None:
        text = "\n".join(line.text for line in lines).lower()
        self.words = set(_LETTERS.findall(text))
        self.whole_words = set(re.findall(r"(?<= )\S+(?= )", text))
        self.pairs = set(re.findall(r"\b([^\W\d_]+)[-‐](?=([^\W\d_]+))", text))
        votes = Counter(self._is_one_word(upper.text, lower.text) for upper, lower in pairwise(lines))
        self.hyphenates = votes[True] > 2 * votes[False]
        # As in "—OCH3", against a dash between spaces.
        self.leading_dashes = {
            f" {dash}"
            for dash in "-–—"
            if text.count(f" {dash}") > 2 * text.count(f" {dash} ") + 2 * text.count(f" {dash}\n")
        }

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
        if line[-2:] in self.leading_dashes or _INSIDE_FORMULA.search(f"{line[-30:]}\n{following[:3]}"):
            return line
        if not ends_inside_name(line, following):
            return line + " "
        halves = self._halves(line, following)
        if halves and self.hyphenates and halves[0] not in _PREFIXES and halves not in self.pairs:
            return line[:-1]
        return line

    def _is_cut(self, upper: Line, lower: Line) -> bool:
        """A name that is longer than a line is cut wherever the line ends."""
        last, first = upper.words[-1], lower.words[0]
        if last.has_space or upper.room > 0.7 * upper.size or last.text[-1] in "-‐\u00ad" or last.text.isdigit():
            return False
        if last.right - last.left + first.right - first.left < upper.width:
            return False
        head, tail = _LETTERS.findall(last.text[-40:]) or [""], _LETTERS.findall(first.text[:40]) or [""]
        if (head[-1] + tail[0]).lower() in self.words:
            return True
        has_ended = _WORD_END.search(last.text[-6:]) or last.text.lower() in self.whole_words
        return not (
            has_ended
            or (last.text.isalpha() and _NAME_START.match(first.text))
            or first.text.lower() in self.whole_words
        )

    def joined(self, lines: list[Line]) -> str:
        parts = [
            upper.text if self._is_cut(upper, lower) else self.wrapped(upper.text, lower.text)
            for upper, lower in pairwise(lines)
        ]
        return "".join([*parts, lines[-1].text])
