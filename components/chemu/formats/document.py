"""What a reader returns: a text, and where its parts lie in it."""

import datetime
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

BlockKind = Literal["title", "heading", "paragraph", "claim", "table", "image"]


class ReadError(Exception):
    """A file, or one document in it, cannot be read. The message is one line: the file, then the cause."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(where, cause)

    def __str__(self) -> str:
        return " ".join(": ".join(self.args).splitlines())


OnError = Callable[[ReadError], None]


class Block(NamedTuple):
    """A part of `Document.text`. An image has no text: it lies where it stood, with `start == end`."""

    kind: BlockKind
    start: int
    end: int
    label: str | None = None  # A paragraph's or claim's number as printed, or a table's or image's id.


@dataclass(frozen=True)
class Document:
    """One patent, text file or row. `id` is unique within `source`, the file that it came from."""

    id: str
    text: str = field(repr=False)
    source: str
    number: str | None = None
    kind: str | None = None
    date: datetime.date | None = None
    blocks: tuple[Block, ...] = field(default=(), repr=False)

    @cached_property
    def _text_blocks(self) -> list[Block]:
        return [block for block in self.blocks if block.kind != "image"]

    def paragraph_at(self, offset: int) -> Block | None:
        """The title, heading, paragraph, claim or table that holds the character at `offset`."""
        index = bisect_right(self._text_blocks, offset, key=lambda block: block.start) - 1
        return self._text_blocks[index] if index >= 0 and offset < self._text_blocks[index].end else None


class RawDocument(NamedTuple):
    """One document as cut from its file, not yet parsed. It can be pickled and parsed elsewhere."""

    format: Literal["text", "xml", "aps", "html", "pdf"]
    id: str
    content: str | bytes
    source: str
    where: str  # Names it in messages: the file, and the line or archive member.
