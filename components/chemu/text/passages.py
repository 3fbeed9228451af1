"""The parts of a Doc that are read, each apart from the others."""

from typing import NamedTuple

import numpy
from spacy.attrs import IS_SPACE, ORTH, SENT_START
from spacy.strings import StringStore
from spacy.tokens import Doc

from chemu.text.normal_form import INVISIBLE

PROCEDURES = "procedures"
_SILENT = numpy.array([StringStore().add(text) for text in (*INVISIBLE, ".sub.", ".sup.")], dtype="uint64")


class Passage(NamedTuple):
    """The indices of the tokens that have a normal form, and the number of each one's sentence."""

    tokens: numpy.ndarray
    sentences: numpy.ndarray

    @property
    def sentence_starts(self) -> numpy.ndarray:
        return numpy.flatnonzero(numpy.diff(self.sentences, prepend=-1))


def _passages(doc: Doc, bounds: list[tuple[int, int]]) -> list[Passage]:
    orths, is_space, is_start = doc.to_array([ORTH, IS_SPACE, SENT_START]).T
    read = numpy.flatnonzero((is_space == 0) & (orths[:, None] != _SILENT).all(axis=1))
    sentences = numpy.cumsum(is_start == 1)
    parts = (read[slice(*numpy.searchsorted(read, pair))] for pair in bounds)
    return [Passage(tokens, sentences[tokens]) for tokens in parts if len(tokens)]


def _procedure_bounds(doc: Doc) -> list[tuple[int, int]]:
    if PROCEDURES not in doc.spans:
        return [(0, len(doc))]
    bounds, covered = [], 0
    for start, end in sorted((span.start, span.end) for span in doc.spans[PROCEDURES]):
        # Where spans overlap, the first one keeps the shared tokens.
        bounds.append((max(start, covered), end))
        covered = max(covered, end)
    return bounds


def procedure_passages(doc: Doc) -> list[Passage]:
    """One for each of `doc.spans["procedures"]`, or the whole text where that is not set."""
    return _passages(doc, _procedure_bounds(doc))


def line_passages(doc: Doc) -> list[Passage]:
    """The same tokens, with every line apart."""
    bounds: list[tuple[int, int]] = []
    for start, end in _procedure_bounds(doc):
        breaks = [token.i for token in doc[start:end] if token.is_space and "\n" in token.text]
        bounds += zip([start, *breaks], [*breaks, end], strict=True)
    return _passages(doc, bounds)
