"""The unit that is chosen, labelled and learnt from: a sentence on one line, however it was typed."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

from chemu.schema import Annotation, Mention
from chemu.text.normal_form import INVISIBLE
from chemu.text.sentences import sentence_starts
from chemu.text.tokens import ChemistryTokenizer

# Longer ones are tables and sequence listings, and five of them would overflow a prompt.
MAX_SENTENCE = 3000

_CHINESE = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_TYPESETTING = re.compile(rf"\u00ad[ \t]*\r?\n[ \t]*|[{INVISIBLE}]|(?<=[{_CHINESE}])\r?\n(?=[{_CHINESE}])")

tokenize = ChemistryTokenizer(Vocab())


class Labelled(NamedTuple):
    text: str
    mentions: tuple[Mention, ...] = ()


def _tidy(text: str) -> str:
    return " ".join(_TYPESETTING.sub("", text).split())


def tidied(text: str, mentions: list[Mention]) -> Labelled:
    """On one line, with single spaces. Spans follow their text, and lose the spaces at their ends."""
    moved = set()
    for start, end, label in mentions:
        if inside := _tidy(text[start:end]):
            new_end = len(_tidy(text[:end]))
            moved.add(Mention(new_end - len(inside), new_end, label))
    return Labelled(_tidy(text), tuple(sorted(moved)))


def sentences_of(annotation: Annotation) -> Iterator[Labelled]:
    """No sentence ends inside a labelled span."""
    text, mentions = annotation.text, sorted(annotation.mentions)
    starts = sentence_starts(text)
    inside = {
        cut for start, end, _ in mentions for cut in starts[bisect_left(starts, start + 1) : bisect_left(starts, end)]
    }
    for start, end in pairwise([*(cut for cut in starts if cut not in inside), len(text)]):
        within = mentions[bisect_left(mentions, (start,)) : bisect_left(mentions, (end,))]
        sentence = tidied(text[start:end], [Mention(a - start, b - start, label) for a, b, label in within])
        if sentence.text:
            yield sentence


def token_bounds(doc: Doc) -> list[tuple[int, int]]:
    return [(token.idx, token.idx + len(token)) for token in doc]


def without_overlaps(mentions: list[Mention]) -> tuple[Mention, ...]:
    """The longer span wins, and then the one listed first."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: mention.start - mention.end):
        if all(mention.end <= other.start or other.end <= mention.start for other in kept):
            kept.append(mention)
    return tuple(sorted(kept))
