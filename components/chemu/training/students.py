"""Students: small models that learn from the teacher's labels and from the gold data."""

import shutil
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from transformers import AutoTokenizer

from chemu.training.files import fingerprint
from chemu.training.fine_tuning import Stage, fine_tune
from chemu.training.project import Project
from chemu.training.pruning import prune
from chemu.training.teacher import member_run, student_texts, taught_shards

_PRUNING_TEXTS = 100
_SHAPE = ("layers", "heads", "feed_forward")


def _pruned_encoder(project: Project, **shape: Any) -> Path:
    parent = member_run(project, project.section("distillation")["parent"])
    folder = project.folder / "encoders" / f"pruned-{fingerprint(parent.name, shape)}"
    if not folder.exists():
        nlp: Any = spacy.load(parent / "model")
        network = nlp.get_pipe("transformer").model.shims[0].module.encoder.network
        tokenizer = AutoTokenizer.from_pretrained(nlp.config["paths"]["encoder"])
        texts = [gold.text for gold in student_texts(project)[0][:_PRUNING_TEXTS]]
        prune(network, tokenizer(texts, truncation=True, max_length=384)["input_ids"], **shape)
        # With so much text, masked pieces are noise enough.
        network.config.hidden_dropout_prob = 0.0
        unfinished = folder.with_suffix(".part")
        shutil.rmtree(unfinished, ignore_errors=True)
        network.save_pretrained(unfinished)
        tokenizer.save_pretrained(unfinished)
        unfinished.rename(folder)
    return folder


def student_plan(project: Project, name: str) -> tuple[dict[str, Any], Stage]:
    """What is kept of the parent's encoder, and how it is then trained."""
    project.choose("students", [name])
    settings = dict(project.section("students")[name])
    if missing := set(_SHAPE) - set(settings):
        raise ValueError(f"[students.{name}] needs {', '.join(sorted(missing))}.")
    return {key: settings.pop(key) for key in _SHAPE}, Stage(**settings)


def student_run(project: Project, name: str) -> Path:
    """Trained now unless it is finished. An epoch is the gold texts and the next shard of the teacher's."""
    shape, stage = student_plan(project, name)
    encoder = _pruned_encoder(project, **shape)
    return fine_tune(
        f"student-{name}",
        stage,
        encoder=str(encoder),
        train=student_texts(project)[0],
        dev=project.corpus("dev"),
        taught=taught_shards(project),
        configs=project.configs,
        runs=project.folder / "models",
    )


def load_student(run: Path) -> Language:
    """With the settings that it is shipped with."""
    settings = {"components.transformer.model.precision": "int8", "components.context_ner.mend_edges": True}
    return spacy.load(run / "model", config=settings)
