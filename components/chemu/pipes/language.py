"""The settings of the `Language` object itself."""

from collections.abc import Callable

from spacy import registry
from spacy.language import Language

from chemu.text.tokens import ChemistryTokenizer


@registry.tokenizers("chemu.Tokenizer.v1")
def tokenizer() -> Callable[[Language], ChemistryTokenizer]:
    return lambda nlp: ChemistryTokenizer(nlp.vocab)


@registry.callbacks("chemu.max_length.v1")
def max_length(characters: int) -> Callable[[Language], Language]:
    """spaCy does not save `nlp.max_length`."""

    def set_max_length(nlp: Language) -> Language:
        nlp.max_length = characters
        return nlp

    return set_max_length
