"""`sentence_passages` has the components after it read each sentence alone, as a student did in training."""

from spacy.language import Language
from spacy.tokens import Doc

from chemu.text.passages import PROCEDURES


@Language.component("sentence_passages", assigns=["doc.spans"])
def sentence_passages(doc: Doc) -> Doc:
    doc.spans[PROCEDURES] = list(doc.sents) if len(doc) else []
    return doc
