"""A stretch of normal text taken apart: sentences, substances, quantities, bracketed remarks and analytical data."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chemu.chemistry.quantities import Quantity, find_amounts
from chemu.records.drafts import Aside, Item
from chemu.records.mentions import find_items
from chemu.records.name_runs import closing_bracket
from chemu.records.vocabulary import FILLERS
from chemu.records.words import remembered
from chemu.schema import Link, Mention
from chemu.text.sentences import sentence_starts

_DATA = re.compile(
    r"(?:\b(?:1 ?H|13 ?C|19 ?F|31 ?P) ?(?:\{[^}]{1,8}\})?[- ]?|\b)(?:NMR|N\.M\.R|nmr|(?:LC|GC|HR|LR|ESI?|FAB|EI"
    r"|FD|UPLC|HPLC|APCI)?[-/ ]?MS|(?:FT[-/]?)?IR|UV|Rf|[mM]/[zeZ]|Anal(?:ysis|\.)"
    r"|Elemental analysis|[Cc]alc(?:d|'d|ulated|\.)|Found|Mass spec\w*)\b(?=[^a-z]{0,3}[(:=\[δ\d]"
    r"|\.? (?:for|calc|m/|data|\w+:))|\[α\]|δ|TLC(?: conditions)?:"
)
_RESUMES = re.compile(r"\b(?:was|were|gave|to give|afford\w*|and \d|from|[Yy]ield)\b")
_FILLERS = re.compile(
    rf"(?<![\w-]){FILLERS}(?![\w-])|#(?:\.(?= \S))?(?:[ ,]*#\.?)*(?: (?:portions? |each |amount )?of\b)?"
)
_OPENING = re.compile(r"[(\[]")
_SYMBOLS = {"citation": "¶", "vague": "¤"}
_CONTEXT = 200
_DEEPEST_ASIDE = 3


class Tagged(NamedTuple):
    """The normal text with the model's findings. `mentions` are in order.

    Searching `lower` is several times quicker than ignoring case in `text`.
    """

    text: str
    lower: str
    mentions: list[Mention]
    links: dict[Mention, list[Link]]

    def between(self, start: int, end: int) -> list[Mention]:
        return self.mentions[bisect_left(self.mentions, (start,)) : bisect_left(self.mentions, (end,))]


@remembered
def _outline_words(text: str) -> str:
    return re.sub(r" +(?=[ ,.;:])", "", _FILLERS.sub("", text.lower().replace("[", "").replace("]", "")))


class Passage:
    """Rules read each mention's sentence in outline, as `Item.before` and `Item.after`.

    An outline is in lower case and leaves out amounts, bracketed remarks, articles and adjectives. It has § for a
    substance, ¤ for a word such as "solid", and ¶ for another procedure: "§ in § was stirred to give § as ¤".
    """

    def __init__(self, tagged: Tagged, start: int, end: int) -> None:
        self.tagged, self.text, self.lower, self.start, self.end = tagged, tagged.text, tagged.lower, start, end
        self.quantities = list(find_amounts(self.text, start, end))
        self.items = find_items(self.text, start, end, self.quantities, tagged.between(start, end))
        self.asides: list[Aside] = []
        self._atoms: list[Item | Quantity] = sorted((*self.items, *self.quantities), key=lambda atom: atom.start)
        self._atom_starts = [atom.start for atom in self._atoms]
        self._item_starts = [item.start for item in self.items]
        self._quantity_starts = [quantity.start for quantity in self.quantities]
        self.sentence_starts = self._sentence_starts()
        self.outlines = [self._outline(*bounds, None, 0) for bounds in self.sentences]
        self.data = list(self._data())
        # Where percentages are not this reaction's yield. Rules add to it.
        self.unrelated = list(self.data)

    @property
    def sentences(self) -> list[tuple[int, int]]:
        return list(zip(self.sentence_starts, [*self.sentence_starts[1:], self.end], strict=True))

    def sentence_number(self, offset: int) -> int:
        return max(0, bisect_right(self.sentence_starts, offset) - 1)

    def sentence_at(self, offset: int) -> tuple[int, int]:
        i = self.sentence_number(offset)
        return self.sentence_starts[i], self.sentence_starts[i + 1] if i + 1 < len(self.sentence_starts) else self.end

    def items_in(self, start: int, end: int) -> list[Item]:
        return self.items[bisect_left(self._item_starts, start) : bisect_left(self._item_starts, end)]

    def asides_in(self, start: int, end: int) -> list[Aside]:
        first, last = (bisect_left(self.asides, offset, key=lambda aside: aside.start) for offset in (start, end))
        return self.asides[first:last]

    def quantities_in(self, start: int, end: int) -> list[Quantity]:
        return self.quantities[bisect_left(self._quantity_starts, start) : bisect_left(self._quantity_starts, end)]

    def text_before(self, offset: int, length: int = 40) -> str:
        return self.text[max(self.start, offset - length) : offset]

    def text_after(self, offset: int, length: int = 40) -> str:
        return self.text[offset : min(self.end, offset + length)]

    def _atoms_in(self, start: int, end: int) -> Sequence[Item | Quantity]:
        return self._atoms[bisect_left(self._atom_starts, start) : bisect_left(self._atom_starts, end)]

    def _is_inside_atom(self, offset: int) -> bool:
        i = bisect_right(self._atom_starts, offset) - 1
        return i >= 0 and offset < self._atoms[i].end

    def _remarks(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        for match in _OPENING.finditer(self.text, start, end):
            if match.start() >= start and not self._is_inside_atom(match.start()):
                closed = closing_bracket(self.text, match.start(), end)
                inner = self.items_in(match.start(), closed) if closed and match[0] == "[" else []
                # "[Intermediate 3]" is a way to write a name, unless it follows one.
                if (
                    inner
                    and (inner[0].start, inner[0].end + 1) == (match.end(), closed)
                    and inner[0].kind == "reference"
                    and re.search(
                        r"(?:^|\b(?:of|and|with|to|give|afford|obtain|using)|[,.\n\]]) ?$",
                        self.text_before(match.start(), 9),
                    )
                ):
                    continue
                if closed:
                    yield match.start(), closed
                    start = closed

    def _sentence_starts(self) -> list[int]:
        starts = set()
        for line in re.compile(r"[^\n]+").finditer(self.text, self.start, self.end):
            remarks = list(self._remarks(*line.span()))
            for start in (line.start() + offset for offset in sentence_starts(line[0])):
                # "2 g. 4-Bromophenol" and "(12 g.) 4-Bromophenol" go on; so does anything in brackets.
                i = bisect_left(remarks, (start,)) - 1
                if not (i >= 0 and start < remarks[i][1] or self._is_inside_atom(start - 1)):
                    starts.add(start)
        return sorted(starts | {self.start})

    def _outline(self, start: int, end: int, aside: Aside | None, depth: int) -> str:
        if aside and not self.items_in(start, end) and not _OPENING.search(self.text, start, end):
            return ""  # only numbers
        remarks = [Aside(*bounds) for bounds in self._remarks(start, end)] if depth < _DEEPEST_ASIDE else []
        pieces, items, pending, at = [], [], "", start
        for part in sorted((*self._atoms_in(start, end), *remarks), key=lambda part: part.start):
            if part.start < at:
                continue
            pending, at = pending + self.text[at : part.start], part.end
            if isinstance(part, Item):
                pieces.append(_outline_words(pending))
                items.append(part)
                pending = ""
            elif isinstance(part, Aside):
                if items and not pending.strip():
                    part.owner = items[-1]
                    items[-1].own_asides.append(part)
                pending += "#" if pending.rstrip(" .").endswith("#") else ""
                self.asides.append(part)
                self._outline(part.start + 1, part.end - 1, part, depth + 1)
            else:
                pending += "#"
        pieces.append(_outline_words(pending + self.text[at:end]).rstrip(" .\n"))
        outline, places = pieces[0].lstrip(), []
        for item, piece in zip(items, pieces[1:], strict=True):
            places.append(len(outline))
            outline += _SYMBOLS.get(item.kind, "§") + piece
        for i, (item, place) in enumerate(zip(items, places, strict=True)):
            item.before, item.after = outline[max(0, place - _CONTEXT) : place], outline[place + 1 : place + _CONTEXT]
            item.previous, item.aside = items[i - 1] if i else None, aside
        return outline

    def _data(self) -> Iterator[tuple[int, int]]:
        covered = self.start
        for match in _DATA.finditer(self.text, self.start, self.end):
            if match.start() >= covered and not self._is_inside_atom(match.start()):
                covered = self.sentence_at(match.end())[1]
                covered = min([covered, *(each.end for each in self.asides if each.start < match.start() < each.end)])
                if resumed := _RESUMES.search(self.text, match.end(), covered):
                    covered = resumed.start()
                yield match.start(), covered


def within(offset: int, stretches: Sequence[tuple[int, int]]) -> bool:
    return any(start <= offset < end for start, end in stretches)
