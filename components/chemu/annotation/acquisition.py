"""Which sentences of the pool to have labelled next."""

from collections.abc import Sequence

import numpy
from sklearn.cluster import KMeans

from chemu.annotation.sentences import Labelled
from chemu.annotation.settings import LoopOptions
from chemu.annotation.student import Trainer


def _beginnings(marginals: numpy.ndarray) -> numpy.ndarray:
    """At each token, the probability that a span of each label begins there, and that none does.

    Over all BIO tags, one doubt about a name of eighty tokens would count eighty times.
    """
    return numpy.column_stack([marginals[:, 1::2], marginals[:, ::2].sum(axis=1)])


def entropy(marginals: numpy.ndarray) -> float:
    """A mean over tokens, since a sum would favour long sentences, which cost more to label."""
    shares = _beginnings(marginals)
    return float(-(shares * numpy.log(numpy.maximum(shares, 1e-30))).sum(axis=1).mean())


def least_confidence(marginals: numpy.ndarray) -> float:
    return float(1 - _beginnings(marginals).max(axis=1).mean())


UNCERTAINTIES = {"entropy": entropy, "least-confidence": least_confidence}


def _k_means(count: int, chance: numpy.random.Generator) -> KMeans:
    return KMeans(count, n_init=1, max_iter=30, random_state=int(chance.integers(2**31)))


def _centres(points: numpy.ndarray, count: int, chance: numpy.random.Generator) -> list[int]:
    """The index of the point nearest to each centre, each point once."""
    chosen: list[int] = []
    for distances in _k_means(count, chance).fit_transform(points).T:
        distances[chosen] = numpy.inf
        chosen.append(int(distances.argmin()))
    return chosen


def _first_of_each_kind(points: numpy.ndarray, count: int, chance: numpy.random.Generator) -> numpy.ndarray:
    """A student doubts near-copies alike, and one of them teaches it enough."""
    _, firsts = numpy.unique(_k_means(count, chance).fit_predict(points), return_index=True)
    return numpy.argsort(~numpy.isin(numpy.arange(len(points)), firsts), kind="stable")[:count]


def acquire(
    pool: Sequence[str], options: LoopOptions, *, trainer: Trainer, labelled: Sequence[Labelled], round: int
) -> tuple[list[int], str]:
    """Indices into the pool, and the strategy that chose them.

    A student that has seen no entity has no doubts worth following, so until then they are drawn at random.
    """
    strategy, count = options.strategy, min(options.size, len(pool))
    chance = numpy.random.default_rng([trainer.options.random_seed, round])
    if strategy == "k-means":
        return _centres(trainer.encoder.directions(pool), count, chance), strategy
    if strategy == "random" or not any(sentence.mentions for sentence in labelled):
        return chance.choice(len(pool), count, replace=False).tolist(), "random"
    doubts = numpy.array(list(map(UNCERTAINTIES[strategy], trainer.train(labelled).marginals(pool))))
    shortlist = numpy.argsort(-doubts, kind="stable")[: count * options.shortlist]
    points = trainer.encoder.directions([pool[index] for index in shortlist])
    return shortlist[_first_of_each_kind(points, count, chance)].tolist(), strategy
