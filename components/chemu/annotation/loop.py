"""Train, acquire, annotate, repeat. The store is the loop's only state, so a second call goes on from the first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from chemu import scoring
from chemu.annotation.acquisition import acquire
from chemu.annotation.self_training import final_student
from chemu.annotation.sentences import Labelled
from chemu.annotation.settings import LoopOptions
from chemu.annotation.store import SEEDS, Answer, Store
from chemu.annotation.student import Trainer

# From texts and labelled examples to each text's index and answer, in any order.
Annotator = Callable[[Sequence[str], Sequence[Labelled]], Iterable[tuple[int, Answer]]]


class Point(NamedTuple):
    """The learning curve after a round: all that is labelled so far, and the student's counts by label."""

    round: int
    sentences: int
    tokens: int
    counts: dict[str, scoring.Counts]

    @property
    def f1(self) -> float:
        return 100 * scoring.total(self.counts).f1


def student_counts(
    store: Store, trainer: Trainer, train: Sequence[Labelled], test: Sequence[Labelled], pool: Sequence[str] = ()
) -> dict[str, scoring.Counts]:
    """Remembered for as long as the labels and the options stay the same."""
    if not test:
        return {}
    name = f"score {trainer.fingerprint(train, test, *filter(None, [pool]))}"
    if store.fact(name) is None:
        counts = (
            final_student(trainer, train, pool).score(test)
            if train
            else scoring.count(((), each.mentions) for each in test)
        )
        store.set_fact(name, {label: vars(each) for label, each in counts.items()})
    return {label: scoring.Counts(**each) for label, each in store.fact(name).items()}


def point_after(round: int, store: Store, trainer: Trainer, test: Sequence[Labelled]) -> Point:
    items = store.labelled(round)
    pool = store.unchosen(round) if trainer.options.self_train else ()
    counts = student_counts(store, trainer, [item.labelled for item in items], test, pool)
    return Point(round, len(items), sum(item.tokens for item in items), counts)


def _annotate_round(round: int, store: Store, annotator: Annotator, examples: list[Labelled]) -> None:
    waiting = [item for item in store.items(round, round) if not item.labelling and not item.failure]
    for index, answer in annotator([item.text for item in waiting], examples) if waiting else ():
        store.answer(waiting[index].id, answer)


def run_loop(store: Store, trainer: Trainer, annotator: Annotator, options: LoopOptions) -> Iterator[int]:
    """Yields the number of each round that is done, from the seeds on. Ends early if the pool does."""
    yield SEEDS
    for round in range(1, options.rounds + 1):
        labelled = [item.labelled for item in store.labelled(round - 1)]
        if round > store.last_round:
            if not (pool := store.pool()):
                return
            ids, texts = list(pool), list(pool.values())
            chosen, by = acquire(texts, options, trainer=trainer, labelled=labelled, round=round)
            with store.transaction():
                store.choose((ids[index] for index in chosen), round, by)
        _annotate_round(round, store, annotator, labelled)
        batch = store.items(round, round)
        if batch and not any(item.labelling for item in batch):
            raise ValueError(
                f"round {round} got no usable answer, so the loop stops; the first cause: {batch[0].failure}. "
                "Mend that and run again with --retry-failed"
            )
        yield round
