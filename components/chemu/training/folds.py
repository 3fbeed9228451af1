"""K-fold training."""

import random
from collections.abc import Iterator

from spacy.language import Language

from chemu.schema import Annotation
from chemu.training.project import Project


def split(texts: list[Annotation], count: int) -> Iterator[tuple[list[Annotation], list[Annotation]]]:
    """Training and held-out texts for each fold. Copies of one text stay together."""
    distinct = sorted({gold.text for gold in texts})
    if not 2 <= count <= len(distinct):
        raise ValueError(f"{len(distinct)} texts cannot make {count} folds.")
    random.Random(0).shuffle(distinct)
    for fold in range(count):
        held_out = set(distinct[fold::count])
        yield [gold for gold in texts if gold.text not in held_out], [gold for gold in texts if gold.text in held_out]


def pool(project: Project) -> list[Annotation]:
    return project.corpus("train") + (project.corpus("dev") if project.settings["folds"]["with_dev"] else [])


def fold_models(project: Project) -> Iterator[tuple[Language, list[Annotation], list[Annotation]]]:
    """Each fold's pipeline, trained now unless it is finished, with its training and held-out texts."""
    settings = project.settings["folds"]
    stages = project.stages(**({"epochs": settings["epochs"]} if "epochs" in settings else {}))
    for number, (train, held_out) in enumerate(split(pool(project), settings["count"])):
        yield project.train_model(f"fold{number}", stages, train, held_out), train, held_out
