"""Trains a spaCy config by epochs, keeps the best, and goes on after a kill."""

import json
import math
import random
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.schemas import ConfigSchemaTraining
from spacy.tokens import DocBin
from spacy.training import Corpus, Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_evaluation_callback
from thinc.api import Config, Optimizer, fix_random_seed
from tqdm import tqdm

from chemu.schema import Annotation
from chemu.training.corpus import write_corpus
from chemu.training.files import fingerprint, save_pipeline, write_json


@dataclass(frozen=True, kw_only=True)
class Stage:
    """One training run in a profile.

    variants: configs merged over the base config, by name.
    encoder: an encoder of its own, in place of the post-trained one.
    texts: if not 0, learn from only so many texts, and choose the epoch on a quarter as many.
    overrides: config settings by dotted name.
    """

    epochs: int
    learn_rate: float
    batch: int
    variants: Sequence[str] = ()
    encoder: str = ""
    texts: int = 0
    overrides: dict[str, Any] = field(default_factory=dict)


def merged_config(folder: Path, variants: Sequence[str]) -> Config:
    config = util.load_config(folder / "base.cfg")
    for name in variants:
        config = config.merge(util.load_config(folder / f"{name}.cfg"))
    for unused in set(config["components"]) - set(config["nlp"]["pipeline"]):
        del config["components"][unused]
    return config


def stage_config(configs: Path, stage: Stage, encoder: str, text_count: int) -> Config:
    steps = stage.epochs * math.ceil(text_count / stage.batch)
    settings = {
        "paths.encoder": stage.encoder or encoder,
        "training.max_steps": steps,
        "training.batcher.size": stage.batch,
        "training.optimizer.learn_rate.total_steps": steps,
        "training.optimizer.learn_rate.initial_rate": stage.learn_rate,
        "training.optimizer.learn_rate.warmup_steps": math.ceil(steps / 16),
    }
    return merged_config(configs, stage.variants).merge(
        Config(util.dot_to_dict(settings | stage.overrides), is_interpolated=False)
    )


def _sample(texts: list[Annotation], count: int) -> list[Annotation]:
    return random.Random(0).sample(texts, count) if 0 < count < len(texts) else texts


def fine_tune(
    name: str,
    stage: Stage,
    *,
    encoder: str,
    train: list[Annotation],
    dev: list[Annotation],
    configs: Path,
    runs: Path,
    taught: Sequence[Path] = (),
) -> Path:
    """Returns the run's folder, with the best epoch in `model` and every epoch's scores in `progress.json`.

    `taught` are corpora that a teacher labelled. Each epoch adds the next of them to `train`.
    """
    train, dev = _sample(train, stage.texts), _sample(dev, math.ceil(stage.texts / 4))
    config = stage_config(configs, stage, encoder, len(train) + (len(DocBin().from_disk(taught[0])) if taught else 0))
    folder = runs / f"{name}-{fingerprint(config.to_str(), train, dev, *(shard.name for shard in taught))}"
    if (folder / "model").exists():
        print(f"{folder.name} is already trained")
        return folder
    for split, texts in (("train", train), ("dev", dev)):
        write_corpus(texts, folder / f"{split}.spacy")
        config["paths"][split] = str(folder / f"{split}.spacy")
    _train(config, stage.epochs, folder, taught)
    return folder


def progress(folder: Path) -> list[dict[str, float]]:
    file = folder / "progress.json"
    return json.loads(file.read_text()) if file.exists() else []


def _best_epoch(epochs: list[dict[str, float]]) -> int:
    return max(range(len(epochs)), key=lambda index: (epochs[index]["score"], index)) + 1


def update(nlp: Language, batch: list[Example], optimizer: Optimizer) -> None:
    """Given the optimizer, `nlp.update` would step the encoder before its listeners have sent their gradients."""
    nlp.update(batch, sgd=False)  # type: ignore[arg-type]
    for _, component in nlp.pipeline:
        if isinstance(component, TrainablePipe):
            component.finish_update(optimizer)


def _train(config: Config, epochs: int, folder: Path, taught: Sequence[Path]) -> None:
    """A resumed run has the last epoch's weights and learning rate, but Adam's moments start afresh."""
    nlp, done = init_nlp(config), progress(folder)
    resolved = nlp.config.interpolate()
    training = util.registry.resolve(resolved["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
    train_corpus, dev_corpus = util.resolve_dot_names(resolved, [training["train_corpus"], training["dev_corpus"]])
    evaluate = create_evaluation_callback(nlp, dev_corpus, training["score_weights"])
    optimizer, gold, steps = training["optimizer"], list(train_corpus(nlp)), training["max_steps"] // epochs
    if done:
        nlp.from_disk(folder / f"epoch-{len(done)}")
    for _ in range(len(done) * steps):
        optimizer.step_schedules()

    for epoch in range(len(done) + 1, epochs + 1):
        fix_random_seed(training["seed"] * 1000 + epoch)
        examples = [*gold, *(Corpus(taught[(epoch - 1) % len(taught)])(nlp) if taught else ())]
        started, batches = time.process_time(), training["batcher"](random.sample(examples, len(examples)))
        for batch in tqdm(batches, f"{folder.name}, epoch {epoch}", total=steps, leave=False, disable=None):
            optimizer.step_schedules()
            update(nlp, batch, optimizer)
        seconds = time.process_time() - started
        score, scores = evaluate()
        figures = {name: value for name, value in scores.items() if name.endswith("_f")}
        done.append({"score": score, **figures, "cpu_seconds": seconds})
        print(
            f"{folder.name}, epoch {epoch} of {epochs}:",
            *(f"{name} {100 * f:.2f}" for name, f in figures.items()),
            flush=True,
        )
        save_pipeline(nlp, folder / f"epoch-{epoch}")
        write_json(folder / "progress.json", done)
        _drop_epochs(folder, keep={epoch, _best_epoch(done)})
    (folder / f"epoch-{_best_epoch(done)}").rename(folder / "model")
    _drop_epochs(folder, keep=set())


def _drop_epochs(folder: Path, keep: set[int]) -> None:
    for saved in set(folder.glob("epoch-*")) - {folder / f"epoch-{epoch}" for epoch in keep}:
        shutil.rmtree(saved)
