"""A folder in which one set of labels is taught: its store, its options and its pipeline."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from chemu.annotation.encoding import FrozenEncoder
from chemu.annotation.loop import Annotator
from chemu.annotation.rules import Rule, RuleAnnotator
from chemu.annotation.seeding import propose_seeds
from chemu.annotation.self_training import final_student
from chemu.annotation.settings import LlmOptions, LoopOptions, StudentOptions
from chemu.annotation.store import FILE, Store
from chemu.annotation.student import Trainer
from chemu.annotation.task import Task
from chemu.training.files import save_pipeline


def create_store(folder: Path, task: Task) -> Store:
    """Or opens the one that is there, and replaces its task."""
    for name in () if (folder / FILE).exists() else ("pipeline", "report.html", "report.json"):
        if (folder / name).exists():
            raise ValueError(f"{folder / name} would be overwritten: choose another folder")
    store = Store(folder, create=True)
    used = {mention.label for item in store.items() for mention in item.labelled.mentions}
    if lost := used - set(task.labels):
        raise ValueError(f"{store.folder} holds spans labelled {min(lost)}, which this labels file does not have")
    store.set_fact("task", asdict(task))
    return store


class Project:
    """`given` are options by name, None where not given. They win over the remembered ones."""

    def __init__(self, store: Store, given: Mapping[str, Any]) -> None:
        if store.fact("task") is None:
            raise ValueError(f"{store.folder} has no labels yet. Begin with: chemu annotate init")
        self.store, self.task = store, Task(**store.fact("task"))
        names = {"parser", *(each.name for kind in (LoopOptions, StudentOptions, LlmOptions) for each in fields(kind))}
        self._given = store.fact("options", {}) | {
            name: _absolute(value) if name in ("model", "parser") else value
            for name, value in given.items()
            if name in names and value is not None
        }
        values = {"model": self.task.model, "parser": self.task.parser} | self._given
        self.parser = values["parser"]
        self.loop, self.student, self.llm = (
            LoopOptions.among(values),
            StudentOptions.among(values),
            LlmOptions.among(values),
        )

    def remember_options(self) -> None:
        """Called once they have proved usable."""
        self.store.set_fact("options", self._given)

    @cached_property
    def trainer(self) -> Trainer:
        encoder = FrozenEncoder(self.student.model, self.task.language, self.store.folder / "vectors.sqlite")
        return Trainer(encoder, list(self.task.labels), self.student)

    def llm_annotator(self) -> Annotator:
        from chemu.annotation.conversation import LlmAnnotator
        from chemu.annotation.endpoint import Endpoint

        # The endpoint first: a fault in its options shows before the encoder is loaded.
        return LlmAnnotator(self.task, Endpoint(self.store, self.llm), self.trainer.encoder, self.llm)

    def rule_annotator(self) -> RuleAnnotator | None:
        """With the rules that the seeds came from."""
        if not (saved := self.store.fact("rules")):
            return None
        rules = [Rule(**rule) for rule in saved["rules"]]
        return RuleAnnotator(saved["name"], rules, saved["parser"], self.task.language)

    def seed(self, name: str, rules: list[Rule], count: int) -> None:
        """Does nothing where the same was done last time, so that a workflow can be run again."""
        seeding = {"name": name, "rules": [rule._asdict() for rule in rules], "parser": self.parser, "count": count}
        if seeding != self.store.fact("rules"):
            annotator = RuleAnnotator(name, rules, self.parser, self.task.language)
            propose_seeds(self.store, annotator, self.task.labels, count, self.student.random_seed)
            self.store.set_fact("rules", seeding)

    def save_student(self) -> Path:
        """The student of all labels so far, unless that is the one which is saved."""
        labelled = [item.labelled for item in self.store.labelled(self.store.last_round)]
        pool = self.store.unchosen(self.store.last_round) if self.student.self_train else ()
        folder, wanted = self.store.folder / "pipeline", [self.trainer.fingerprint(labelled, pool), self.task.language]
        if not folder.exists() or self.store.fact("student") != wanted:
            nlp = final_student(self.trainer, labelled, pool).pipeline()
            self.store.set_fact("student", None)
            save_pipeline(nlp, folder)
            self.store.set_fact("student", wanted)
        return folder


def _absolute(name: str) -> str:
    """A folder is remembered so that it is found from anywhere."""
    return str(Path(name).resolve()) if name and Path(name).exists() else name
