"""Tokens that suit chemistry: runs of letters, runs of digits, and single other characters."""

import re
from pathlib import Path
from typing import Any

import numpy
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc
from spacy.vocab import Vocab

from chemu.text.normal_form import INVISIBLE, SPELLED_SYMBOL
from chemu.text.sentences import sentence_starts

_DIGIT = r"\d⁰¹²³⁴-⁹₀-₉"
# Chinese and Japanese are written without spaces, so each character stands alone.
_LETTERS = rf"[^\W_{_DIGIT}ºʹʼ\u3040-\u30ff\u3400-\u9fff]++[\u0300-\u036f]*+"
_INSIDE_WORD = rf"(?:\u00ad[ \t]*\r?\n[ \t]*|[{INVISIBLE}]*+)"
_TOKEN = re.compile(rf"({_LETTERS}(?:{_INSIDE_WORD}{_LETTERS})*+|[{_DIGIT}]+|{SPELLED_SYMBOL}|\S)( ?)|(\s+)")


class ChemistryTokenizer:
    """Splits text into tokens and sentences, and keeps every character."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        found = _TOKEN.findall(text)
        doc = Doc(self.vocab, [word or gap for word, _, gap in found], [bool(space) for _, space, _ in found])
        if found:
            starts: Any = numpy.full(len(doc), -1, dtype="int64")
            starts[numpy.searchsorted(doc.to_array(IDX).astype("int64"), sentence_starts(text))] = 1
            doc.from_array([SENT_START], starts.view("uint64"))
        return doc

    # spaCy saves a tokenizer with the pipeline; this one has no state.
    def to_disk(self, path: Path, **kwargs: Any) -> None:
        pass

    def from_disk(self, path: Path, **kwargs: Any) -> "ChemistryTokenizer":
        return self

    def to_bytes(self, **kwargs: Any) -> bytes:
        return b""

    def from_bytes(self, data: bytes, **kwargs: Any) -> "ChemistryTokenizer":
        return self
