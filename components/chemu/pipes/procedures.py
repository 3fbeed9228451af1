"""The `procedures` component: finds the parts of a patent that describe a reaction.

It sets `doc.spans["procedures"]` to sorted spans that do not overlap, one for each example or step, from its headings
to its analytical data. Later components read only these, each apart from the others. Spans that are already set are
kept. The component is made of rules: it has no settings and no saved data, and needs no particular tokenizer.
"""

from collections.abc import Callable

import numpy
from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokens import Doc, Span

from chemu.text.passages import PROCEDURES
from chemu.text.procedure_finder import find_procedures


def set_procedures(doc: Doc) -> Doc:
    if PROCEDURES in doc.spans:
        return doc
    token_starts = doc.to_array(IDX).astype("int64")
    spans, covered = [], 0
    for start, end in find_procedures(doc.text):
        # Another tokenizer may make one token of the text on both sides of a border; the earlier span keeps it.
        first = max(covered, int(numpy.searchsorted(token_starts, start, side="right")) - 1)
        covered = int(numpy.searchsorted(token_starts, end))
        if first < covered:
            spans.append(Span(doc, first, covered))
    doc.spans[PROCEDURES] = spans
    return doc


@Language.factory("procedures", assigns=["doc.spans"])
def make_procedures(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    return set_procedures
