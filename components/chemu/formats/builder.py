"""Puts a Document together from a structured format's headings, paragraphs and tables."""

import datetime
import re
from collections.abc import Iterable
from typing import NamedTuple

from chemu.formats.document import Block, BlockKind, Document, RawDocument

PARAGRAPH_NUMBER = re.compile(r"\[(\d{4,5})\]\s*")
IMAGE = re.compile("\0([^\0]*)\0")
_POWER_OF_TEN = re.compile(r"(?<![\w.,])10\Z")
_EXPONENT = re.compile(r"[-−–]?\d{1,2}\s*")


def image(id: str) -> str:
    """Stands for an image in the text given to `Builder.add`."""
    return f" \0{'_'.join(id.split())}\0 "


def superscript(before: str, text: str) -> str:
    """What to write for raised text: itself, except where it would change the number before it."""
    if _POWER_OF_TEN.search(before[-3:]) and _EXPONENT.fullmatch(text):
        return f"^{text}"
    return text.replace("o", "°") if text.strip() == "o" and before.rstrip()[-1:].isdigit() else text


class Publication(NamedTuple):
    number: str | None = None
    kind: str | None = None
    date: datetime.date | None = None

    @classmethod
    def of(cls, country: str, number: str, kind: str, date: str) -> "Publication":
        """From the fields as an office writes them. The USPTO pads numbers with zeros that nobody cites."""
        number = re.sub(r"\W", "", number)
        if country == "US":
            number = re.sub(r"^(\D*)0+", r"\1", number)
        try:
            day = datetime.date.fromisoformat(date.strip())
        except ValueError:
            day = None
        return cls(country + number if number else None, kind.strip() or None, day)

    @property
    def id(self) -> str | None:
        return self.number and self.number + (self.kind or "")


class Builder:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._blocks: list[Block] = []
        self._length = 0  # With the line break that would follow.

    def add(self, kind: BlockKind, text: str, label: str | None = None) -> None:
        """Tabs and line breaks are kept, other gaps become one space, and a leading "[0012]" becomes the label."""
        if kind != "table" and (number := PARAGRAPH_NUMBER.match(text := text.lstrip())):
            text, label = text[number.end() :], number[1]
        start = self._length
        images: list[Block] = []
        for line in text.split("\n"):
            self._add_line(line.split("\t"), images)
        if self._length > start:
            self._blocks.append(Block(kind, start, self._length - 1, label))
        self._blocks += images

    def _add_line(self, cells: Iterable[str], images: list[Block]) -> None:
        written, at, found = [], self._length, []
        for cell in cells:
            parts, end = [], at
            for index, part in enumerate(IMAGE.split(cell)):
                if index % 2:
                    found.append((max(at, end - 1), part))
                elif words := " ".join(part.split()):
                    parts.append(words)
                    end += len(words) + 1
            written.append(" ".join(parts))
            at += len(written[-1]) + 1
        line = "\t".join(written).rstrip("\t")
        last = self._length + len(line) if line else max(0, self._length - 1)
        images += [Block("image", min(offset, last), min(offset, last), id) for offset, id in found]
        if line:
            self._lines.append(line)
            self._length += len(line) + 1

    def document(self, raw: RawDocument, publication: Publication) -> Document:
        return Document(raw.id, "\n".join(self._lines), raw.source, *publication, tuple(self._blocks))
