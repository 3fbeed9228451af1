"""Makes span scores mean what they say, and measures how well they do."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy
from spacy.language import Language

from chemu.pipes.context_ner import log_odds
from chemu.schema import Annotation, Mention

_NEWTON_STEPS = 25
# Pulls towards no change, which keeps a fit to few spans, or to spans that are all right, finite.
_PRIOR = 1.0


class Bin(NamedTuple):
    spans: int
    mean_score: float
    share_right: float


def judged_scores(nlp: Language, golds: list[Annotation]) -> tuple[numpy.ndarray, numpy.ndarray]:
    """The score of each predicted span, and whether it is exactly right."""
    docs = nlp.pipe(gold.text for gold in golds)
    pairs = zip(docs, golds, strict=True)
    rows = [(span._.score, Mention.of(span) in gold.mentions) for doc, gold in pairs for span in doc.ents]
    scores, right = numpy.array(rows, dtype=float).reshape(-1, 2).T
    return scores, right


def calibrate(nlp: Language, held_out: list[Annotation]) -> None:
    """Platt scaling: a logistic regression of being right on the score's log odds."""
    tagger = nlp.get_pipe("context_ner")
    tagger.cfg.pop("calibration", None)  # type: ignore[attr-defined]
    scores, right = judged_scores(nlp, held_out)
    features = numpy.stack([log_odds(scores), numpy.ones_like(scores)], axis=1)
    unchanged, weights = numpy.array([1.0, 0.0]), numpy.zeros(2)
    for _ in range(_NEWTON_STEPS):
        fitted = 1 / (1 + numpy.exp(-features @ weights))
        curvature = features.T * fitted * (1 - fitted) @ features + _PRIOR * numpy.eye(2)
        weights -= numpy.linalg.solve(curvature, features.T @ (fitted - right) + _PRIOR * (weights - unchanged))
    tagger.cfg["calibration"] = [round(weight, 4) for weight in weights.tolist()]  # type: ignore[attr-defined]


def reliability(scores: numpy.ndarray, right: numpy.ndarray, edges: Iterable[float]) -> list[Bin]:
    numbers = numpy.digitize(scores, list(edges))
    members = (numbers == number for number in numpy.unique(numbers))
    return [Bin(int(chosen.sum()), float(scores[chosen].mean()), float(right[chosen].mean())) for chosen in members]
