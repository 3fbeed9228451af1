"""Accuracy and speed of the teacher and the students, and the reliability of the pipeline's scores."""

import time
from collections.abc import Iterator
from typing import Any

import spacy
from spacy.language import Language

from chemu.layers.precision import PRECISIONS, cpu_precision
from chemu.training.assembly import f1_scores, predictions
from chemu.training.calibration import judged_scores, reliability
from chemu.training.files import write_json
from chemu.training.project import Project
from chemu.training.students import load_student, student_run
from chemu.training.teacher import load_teacher, member_runs, member_stages

_SCORE_EDGES = (0.5, 0.7, 0.85, 0.95, 0.99)


def _models(project: Project) -> Iterator[tuple[str, Language]]:
    runs = member_runs(project)
    for name, run in zip(member_stages(project), runs, strict=True):
        yield f"member {name}", spacy.load(run / "model")
    yield "teacher", load_teacher(runs)
    for name in project.section("students"):
        yield f"student {name}", load_student(student_run(project, name))
    for precision in sorted(set(map(cpu_precision, PRECISIONS))):
        yield (
            f"pipeline {precision}",
            spacy.load(project.pipeline, config={"components.transformer.model.precision": precision}),
        )


def _measure(project: Project, nlp: Language) -> dict[str, Any]:
    """Scoring on dev warms the model up; the timed texts are others."""
    figures = f1_scores(predictions(nlp, project.corpus("dev")))
    texts, started = [gold.text for gold in project.corpus("train")[::3]], time.perf_counter()
    for doc in nlp.pipe(texts):
        doc._.relations  # noqa: B018
    return figures | {"texts_a_second": round(len(texts) / (time.perf_counter() - started), 1)}


def compare(project: Project) -> None:
    judged = judged_scores(project.load_pipeline(), project.corpus("dev"))
    bins = [each._asdict() for each in reliability(*judged, _SCORE_EDGES)]
    print(*bins, sep="\n")
    models = {}
    for name, nlp in _models(project):
        models[name] = _measure(project, nlp)
        print(f"{name}:", ", ".join(f"{figure} {value}" for figure, value in models[name].items()), flush=True)
    write_json(project.folder / "comparison.json", {"models": models, "reliability": bins})
