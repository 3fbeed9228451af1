"""A profile, the data that it runs on, and the folder that it writes to."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import Config

from chemu.schema import Annotation
from chemu.training.corpus import read_corpus
from chemu.training.files import fingerprint
from chemu.training.fine_tuning import Stage, fine_tune
from chemu.training.post_training import PostTraining, checkpoints


@dataclass(kw_only=True)
class Project:
    """`data` has the paths that the user gave, in place of the profile's. `gpu` is a device number, or -1."""

    profile: str
    data: dict[str, str]
    configs: Path = Path("configs")
    runs: Path = Path("runs")
    gpu: int = -1
    processes: int = 1

    @cached_property
    def settings(self) -> dict[str, Any]:
        profiles = {path.stem: path for path in sorted((self.configs / "profiles").glob("*.cfg"))}
        if self.profile not in profiles:
            raise ValueError(f"There is no profile {self.profile!r}. Choose from {', '.join(profiles)}.")
        return Config().from_disk(profiles[self.profile])

    @property
    def distils(self) -> bool:
        return "distillation" in self.settings

    def section(self, name: str) -> dict[str, Any]:
        if name not in self.settings:
            raise ValueError(f"The {self.profile} profile has no [{name}] section.")
        return self.settings[name]

    def choose(self, section: str, names: Sequence[str]) -> list[str]:
        """Those of a section's parts that the user named, or all."""
        if unknown := set(names) - set(self.section(section)):
            raise ValueError(f"[{section}] has no {min(unknown)!r}. Choose from {', '.join(self.section(section))}.")
        return list(names or self.section(section))

    @property
    def folder(self) -> Path:
        return self.runs / self.profile

    @property
    def pipeline(self) -> Path:
        return self.folder / "pipeline"

    def has_path(self, name: str) -> bool:
        return bool(self.data.get(name) or self.settings["data"].get(name))

    def path(self, name: str) -> Path:
        if not self.has_path(name):
            raise ValueError(f"The {self.profile} profile needs a path: add --vars.{name} PATH.")
        path = Path(self.data.get(name) or self.settings["data"][name]).expanduser()
        if not path.exists():
            raise ValueError(f"vars.{name} is {path}, which does not exist.")
        return path

    def corpus(self, split: str) -> list[Annotation]:
        path = self.folder / "corpus" / f"{split}.spacy"
        if not path.exists():
            raise ValueError(f"There is no {path}: run the convert command first.")
        return read_corpus(path)

    def load_pipeline(self) -> Language:
        if not self.pipeline.exists():
            raise ValueError(f"There is no {self.pipeline}: run the train or the ensemble command first.")
        return spacy.load(self.pipeline)

    @property
    def post_training(self) -> PostTraining:
        return PostTraining(**self.settings["post_training"])

    @property
    def post_training_folder(self) -> Path:
        texts = [self.path(name) for name in ("domain_text", "rehearsal_text")]
        # By name and size, since the corpora may be too large to read twice.
        files = [
            (file.name, file.stat().st_size)
            for path in texts
            for file in sorted([path, *path.rglob("*")])
            if file.is_file()
        ]
        return self.folder / f"post-training-{fingerprint(asdict(self.post_training), files)}"

    def encoder(self) -> str:
        """The checkpoint that `select` chose, else the last of a finished post-training, else the plain encoder."""
        if self.has_path("domain_text") and self.has_path("rehearsal_text"):
            folder = self.post_training_folder
            if (folder / "selection.json").exists():
                return str(folder / json.loads((folder / "selection.json").read_text())["best"])
            if (last := folder / f"checkpoint-{self.post_training.steps}") in checkpoints(folder):
                return str(last)
        elif any(self.folder.glob("post-training-*")):
            raise ValueError(
                f"{self.folder} has a post-trained encoder: name its vars.domain_text and vars.rehearsal_text."
            )
        return self.post_training.encoder

    def fine_tune(self, name: str, stage: Stage, encoder: str, train: list[Annotation], dev: list[Annotation]) -> Path:
        return fine_tune(
            name, stage, encoder=encoder, train=train, dev=dev, configs=self.configs, runs=self.folder / "models"
        )

    def stages(self, **changes: Any) -> dict[str, Stage]:
        return {name: Stage(**settings | changes) for name, settings in self.settings["stages"].items()}

    def train_model(
        self, name: str, stages: dict[str, Stage], train: list[Annotation], dev: list[Annotation]
    ) -> Language:
        """Train each stage unless that is done, and join them in one pipeline."""
        encoder = self.encoder()
        folders = [self.fine_tune(f"{name}-{part}", stage, encoder, train, dev) for part, stage in stages.items()]
        nlp, *others = (spacy.load(folder / "model") for folder in folders)
        for other in others:
            for component in other.pipe_names:
                nlp.add_pipe(component, source=other, before="doc_cleaner")
        return nlp
