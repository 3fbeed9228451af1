"""Fits `similarity_fix` on out-of-fold predictions."""

from collections.abc import Iterable
from itertools import product
from typing import Any

from spacy.language import Language

from chemu.pipes.similarity_fix import Doubt, doubts
from chemu.schema import Annotation

_DOUBTS = (0.4, 0.3, 0.2, 0.1)
# From the most cautious on, since the first of equals is taken. No similarity reaches 2 or is below 0.
_SIMILAR = list(product((2.0, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1), (2.0, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3)))
_DISSIMILAR = list(product((0.0, 0.02, 0.05, 0.1), (0.0, 0.05, 0.1, 0.2, 0.3)))
# A change that breaks a right label counts more than one that mends a wrong one, against fitting to chance.
_COST_OF_BREAKING = 2


def judged_doubts(nlp: Language, held_out: list[Annotation]) -> list[tuple[Doubt, int]]:
    """Each doubt, with what changing its role would gain."""
    docs = nlp.pipe((gold.text for gold in held_out), disable=["doc_cleaner"])
    return [
        (doubt, (doubt.corrected in gold.mentions) - _COST_OF_BREAKING * (doubt.mention in gold.mentions))
        for doc, gold in zip(docs, held_out, strict=True)
        for doubt in doubts(doc, min(_DOUBTS))
    ]


def fit_thresholds(judged: Iterable[tuple[Doubt, int]]) -> dict[str, Any]:
    """The settings of `similarity_fix` that gain most."""
    judged = list(judged)

    def gains(least: float, similar: tuple[float, float], dissimilar: tuple[float, float]) -> list[int]:
        return [gain for doubt, gain in judged if doubt.rival >= least and doubt.is_wrong(similar, dissimilar)]

    least, similar, dissimilar = max(product(_DOUBTS, _SIMILAR, _DISSIMILAR), key=lambda choice: sum(gains(*choice)))
    changes = gains(least, similar, dissimilar)
    mended, broken = changes.count(1), changes.count(-_COST_OF_BREAKING)
    print(f"Of {len(judged)} doubted spans, the rule mends {mended} and breaks {broken}.")
    return {"doubt": least, "similar": list(similar), "dissimilar": list(dissimilar)}
