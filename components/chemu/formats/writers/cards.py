"""Cuts a document into the report's cards: one a reaction, and one for each other passage that has entities."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from chemu.formats.extraction import Extraction, Record

# How much text is shown around entities that lie in no reaction.
_CONTEXT = 300
_REST_OF_LINE = re.compile(rf"[^\n]{{0,{_CONTEXT}}}")


class Piece(NamedTuple):
    """A stretch of text. An entity has its `number` in the document, and a trigger its relations in `arguments`."""

    text: str
    entity: Record | None = None
    number: int = 0
    arguments: tuple[Record, ...] = ()


class Card(NamedTuple):
    start: int
    end: int
    reaction: Record | None
    pieces: list[Piece]


def _other_passages(extraction: Extraction) -> list[tuple[int, int]]:
    text = extraction.document.text
    taken = sorted((each["start"], each["end"]) for each in extraction.reactions or ())
    passages: list[tuple[int, int]] = []
    following = covered = 0
    for entity in extraction.entities:
        while following < len(taken) and taken[following][0] < entity["end"]:
            covered = max(covered, taken[following][1])
            following += 1
        if entity["start"] < covered:
            continue
        earliest = max(covered, entity["start"] - _CONTEXT)
        start = max(earliest, text.rfind("\n", earliest, entity["start"]) + 1)
        line = _REST_OF_LINE.match(text, entity["end"], taken[following][0] if following < len(taken) else len(text))
        assert line
        if passages and covered <= passages[-1][0] and start - passages[-1][1] <= _CONTEXT // 3:
            start = passages.pop()[0]
        passages.append((start, line.end()))
    return passages


def cards_of(extraction: Extraction) -> Iterator[Card]:
    text, entities = extraction.document.text, extraction.entities
    arguments = defaultdict(list)
    for relation in extraction.relations or ():
        arguments[relation["trigger"]].append(relation)

    def pieces(start: int, end: int) -> Iterator[Piece]:
        first = bisect_right(entities, start, key=lambda entity: entity["end"])
        for index in range(first, bisect_left(entities, end, key=lambda entity: entity["start"])):
            entity = entities[index]
            yield Piece(text[start : entity["start"]])
            yield Piece(entity["text"], entity, index, tuple(arguments[index]))
            start = entity["end"]
        yield Piece(text[start:end].rstrip())

    stretches = [(each["start"], each["end"], each) for each in extraction.reactions or ()]
    for start, end, reaction in sorted(
        [*stretches, *((*passage, None) for passage in _other_passages(extraction))], key=lambda each: each[0]
    ):
        yield Card(start, end, reaction, list(pieces(start, end)))
