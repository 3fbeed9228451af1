"""The loop on a labelled corpus, whose gold labels stand in for the annotator: which strategy saves labels?"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from chemu import scoring
from chemu.annotation.acquisition import UNCERTAINTIES
from chemu.annotation.encoding import FrozenEncoder
from chemu.annotation.loop import Annotator, Point, point_after, run_loop, student_counts
from chemu.annotation.sentences import Labelled, token_bounds, tokenize
from chemu.annotation.settings import LoopOptions, StudentOptions
from chemu.annotation.store import SEEDS, Answer, Labelling, Store
from chemu.annotation.student import Trainer
from chemu.schema import Mention
from chemu.training.files import fingerprint


def spoiled(sentence: Labelled, labels: Sequence[str], share: float, seed: int) -> tuple[Mention, ...]:
    """Each span is made wrong with that probability: as often by another label as by an end moved by a token.

    A sentence is spoiled in the same way whichever strategy asks for it.
    """
    chance, mentions = random.Random(f"{seed} {sentence.text}"), list(sentence.mentions)
    starts, ends = zip(*token_bounds(tokenize(sentence.text)), strict=True)
    for index, (start, end, label) in enumerate(sentence.mentions):
        if chance.random() >= share:
            continue
        near_starts = [at for at in starts if at < start][-1:] + [at for at in starts if start < at < end][:1]
        near_ends = [at for at in ends if at > end][:1] + [at for at in ends if start < at < end][-1:]
        others = mentions[:index] + mentions[index + 1 :]
        moved = [
            Mention(a, b, label)
            for a, b in [*((at, end) for at in near_starts), *((start, at) for at in near_ends)]
            if all(b <= other.start or other.end <= a for other in others)
        ]
        relabelled = [Mention(start, end, other) for other in labels if other != label]
        if kinds := [kind for kind in (moved, relabelled) if kind]:
            mentions[index] = chance.choice(chance.choice(kinds))
    return tuple(mentions)


def gold_annotator(gold: dict[str, Labelled], labels: Sequence[str], noise: float, seed: int) -> Annotator:
    return lambda texts, examples: (
        (index, Answer(Labelling("model", f"gold, {noise:.0%} wrong", spoiled(gold[text], labels, noise, seed))))
        for index, text in enumerate(texts)
    )


class Run(NamedTuple):
    noise: float
    strategy: str
    seed: int


class Simulation:
    """Each run has a store in `out`, named after its settings and data, and goes on from it."""

    def __init__(self, train: Sequence[Labelled], test: Sequence[Labelled], out: Path, options: StudentOptions) -> None:
        # A repeated sentence keeps its first labels.
        self.gold = {sentence.text: sentence for sentence in reversed(train)}
        self.test, self.out, self.options = test, out, options
        self.labels = sorted({mention.label for sentence in train for mention in sentence.mentions})
        out.mkdir(parents=True, exist_ok=True)
        self.encoder = FrozenEncoder(options.model, "xx", out / "vectors.sqlite")
        self._trainers: dict[int, Trainer] = {}

    def _trainer(self, seed: int) -> Trainer:
        if seed not in self._trainers:
            self._trainers = {seed: Trainer(self.encoder, self.labels, replace(self.options, random_seed=seed))}
        return self._trainers[seed]

    def _store(self, run: Run, loop: LoopOptions) -> Store:
        """As many seeds as a round has sentences: drawn at random, and right, as after a person's correction."""
        name = fingerprint(self._trainer(run.seed).fingerprint(list(self.gold.values())), loop.size, loop.shortlist)
        store = Store(self.out / f"{run.strategy}-noise{run.noise:g}-seed{run.seed}-{name}", create=True)
        if not store.labelled(SEEDS):
            with store.transaction():
                ids = {text: store.add(text, "train") for text in self.gold}
                for text in random.Random(run.seed).sample(list(ids), min(loop.size, len(ids))):
                    store.choose([ids[text]], SEEDS, "random")
                    store.label(ids[text], Labelling("person", "gold", self.gold[text].mentions))
        return store

    def curve(self, run: Run, loop: LoopOptions, score_every: int) -> Iterator[Point]:
        """Where scoring takes a student that the loop does not train anyway, it is done only every so many rounds."""
        annotator = gold_annotator(self.gold, self.labels, run.noise, run.seed)
        store, options = self._store(run, loop), replace(loop, strategy=run.strategy)
        trainer = self._trainer(run.seed)
        step = 1 if run.strategy in UNCERTAINTIES and not self.options.self_train else score_every
        for round in run_loop(store, trainer, annotator, options):
            is_last = round == store.last_round and not store.pool()
            if round == SEEDS or is_last or (loop.rounds - round) % step == 0:
                yield point_after(round, store, trainer, self.test)

    def supervised(self) -> dict[str, float]:
        """The same student on the whole pool, with its right labels."""
        store, sentences = Store(self.out / "supervised", create=True), list(self.gold.values())
        counts = student_counts(store, self._trainer(self.options.random_seed), sentences, self.test)
        return {"tokens": sum(len(tokenize(text)) for text in self.gold), "f1": 100 * scoring.total(counts).f1}


Curve = list[tuple[float, float]]


def tokens_to_match(curve: Curve, baseline: Curve) -> float | None:
    """The labelled tokens at the first round that reaches the baseline's last F1, as a share of the baseline's."""
    last_tokens, last_f1 = baseline[-1]
    return next((tokens / last_tokens for tokens, f1 in curve if f1 >= last_f1), None)


def _mean_curve(curves: list[Curve]) -> Curve:
    return [(mean(t for t, _ in points), mean(f1 for _, f1 in points)) for points in zip(*curves, strict=True)]


def compare(
    simulation: Simulation,
    loop: LoopOptions,
    *,
    noises: Sequence[float],
    strategies: Sequence[str],
    seeds: int,
    score_every: int,
    on_point: Callable[[Run, Point], None],
) -> list[dict[str, Any]]:
    """A row for each noise and strategy, with curves as pairs of labelled tokens and F1."""
    first, strategies = simulation.options.random_seed, list(dict.fromkeys([*strategies, "random"]))
    curves: dict[tuple[float, str], list[Curve]] = {key: [] for key in product(noises, strategies)}
    for seed, (noise, strategy) in product(range(first, first + seeds), curves):
        run, curve = Run(noise, strategy, seed), []
        for point in simulation.curve(run, loop, score_every):
            on_point(run, point)
            curve.append((point.tokens, point.f1))
        curves[noise, strategy].append(curve)  # type: ignore[arg-type]
    return [
        {
            "noise": noise,
            "strategy": strategy,
            "curve": _mean_curve(runs),
            "tokens_to_match": tokens_to_match(_mean_curve(runs), _mean_curve(curves[noise, "random"])),
            "curve_by_seed": runs,
            "tokens_to_match_by_seed": list(map(tokens_to_match, runs, curves[noise, "random"])),
        }
        for (noise, strategy), runs in curves.items()
    ]
