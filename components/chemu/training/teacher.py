"""The teacher: an ensemble of unlike models, and its labels for unlabelled text."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.util import minibatch

from chemu.pipes.context_ner import store_soft_tags
from chemu.schema import Annotation
from chemu.training import folds
from chemu.training.corpus import write_docs
from chemu.training.files import fingerprint
from chemu.training.fine_tuning import Stage
from chemu.training.project import Project
from chemu.training.texts import read_texts


def student_texts(project: Project) -> tuple[list[Annotation], list[Annotation]]:
    """The gold texts that students learn from, and the tenth on which their scores are calibrated."""
    return next(folds.split(project.corpus("train"), 10))


def member_stages(project: Project) -> dict[str, Stage]:
    return {name: Stage(**settings) for name, settings in project.section("teacher").items()}


def member_run(project: Project, name: str) -> Path:
    """Trained now unless it is finished. Students are cut from one member, which must not see what they do not."""
    is_parent = name == project.section("distillation")["parent"]
    train = student_texts(project)[0] if is_parent else project.corpus("train")
    stage = member_stages(project)[name]
    return project.fine_tune(f"teacher-{name}", stage, project.encoder(), train, project.corpus("dev"))


def member_runs(project: Project, names: Sequence[str] = ()) -> list[Path]:
    return [member_run(project, name) for name in project.choose("teacher", names)]


def load_teacher(runs: list[Path]) -> Language:
    nlp, *others = (spacy.load(run / "model") for run in runs)
    ensemble = nlp.add_pipe("ensemble", before="doc_cleaner")
    for member in others:
        ensemble.add_member(member)  # type: ignore[attr-defined]
    return nlp


def taught_shards(project: Project) -> list[Path]:
    """The first of the domain's texts with the teacher's labels, written now unless they are finished."""
    settings, runs = project.section("distillation"), member_runs(project)
    texts = islice(read_texts(project.path("domain_text")), settings["texts"])
    teacher, shards = None, []
    for part in minibatch(texts, settings["shard"]):
        shards.append(project.folder / "taught" / f"{fingerprint([run.name for run in runs], part)}.spacy")
        if not shards[-1].exists():
            teacher = teacher or load_teacher(runs)
            clean = teacher.get_pipe("doc_cleaner")
            docs = teacher.pipe(part, disable=["doc_cleaner"])
            write_docs((clean(store_soft_tags(doc)) for doc in docs), shards[-1])
            print(f"The teacher has labelled shard {len(shards)}", flush=True)
    return shards
