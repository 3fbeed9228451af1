"""From tokens to an encoder's wordpieces, by way of the normal form."""

from itertools import chain
from typing import NamedTuple

import numpy
from spacy.attrs import IS_SPACE, ORTH, SPACY
from spacy.tokens import Doc
from tokenizers import Tokenizer

from chemu.text.normal_form import normal_form
from chemu.text.passages import Passage

_CACHED_WORDS = 100_000


class Pieces(NamedTuple):
    """A passage's piece ids. Token `i` of the passage has `ids[offsets[i] : offsets[i + 1]]`, never none."""

    ids: numpy.ndarray
    offsets: numpy.ndarray


class Wordpiecer:
    """Splits each token by itself, so that pieces and tokens align whatever the encoder's tokenizer."""

    def __init__(self, tokenizer_json: str, unknown_id: int) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.unknown_id = unknown_id
        self._words: dict[int, tuple[list[int], list[int], bool]] = {}

    def _word(self, doc: Doc, orth: int) -> tuple[list[int], list[int], bool]:
        """A word's pieces without and with a space before it, and whether it is a hyphen."""
        if len(self._words) > _CACHED_WORDS:
            self._words.clear()
        text = normal_form(doc.vocab.strings[orth])
        attached, spaced = (self.tokenizer.encode(gap + text, add_special_tokens=False).ids for gap in ("", " "))
        word = self._words[orth] = attached or [self.unknown_id], spaced or [self.unknown_id], text == "-"
        return word

    def __call__(self, doc: Doc, passages: list[Passage]) -> list[Pieces]:
        orths, has_space, is_space = doc.to_array([ORTH, SPACY, IS_SPACE]).T
        gaps_so_far = numpy.cumsum(has_space | is_space) - (has_space | is_space)
        result = []
        for tokens, _ in passages:
            gaps = [True, *(numpy.diff(gaps_so_far[tokens]) > 0).tolist()]
            pieces, inside_name = [], False
            for orth, gap in zip(orths[tokens].tolist(), gaps, strict=True):
                attached, spaced, is_hyphen = self._words.get(orth) or self._word(doc, orth)
                pieces.append(spaced if gap and not inside_name else attached)
                inside_name = is_hyphen and not gap
            offsets = numpy.cumsum([0, *map(len, pieces)])
            result.append(Pieces(numpy.fromiter(chain.from_iterable(pieces), "int64", offsets[-1]), offsets))
        return result
