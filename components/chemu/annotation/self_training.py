"""Lets a student label the sentences that it is sure of, and learn again with those added.

Sentences chosen for being doubtful are a skewed sample: they leave out what is common and easy.
"""

import random
from collections.abc import Sequence

import numpy

from chemu.annotation.acquisition import least_confidence
from chemu.annotation.sentences import Labelled
from chemu.annotation.student import Student, Trainer

_SURE_SHARE = 2 / 3


def final_student(trainer: Trainer, labelled: Sequence[Labelled], unlabelled: Sequence[str]) -> Student:
    """It adds as many of `unlabelled` as there are labelled sentences. Its own labels are not stored."""
    student = trainer.train(labelled)
    if not unlabelled:
        return student
    by_doubt = numpy.argsort(list(map(least_confidence, student.marginals(unlabelled))), kind="stable")
    sure = [unlabelled[index] for index in by_doubt[: int(_SURE_SHARE * len(unlabelled))]]
    texts = random.Random(trainer.options.random_seed).sample(sure, min(len(sure), len(labelled)))
    return trainer.train([*labelled, *map(Labelled, texts, map(tuple, student.predict(texts)))])
