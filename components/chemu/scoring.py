"""ChEMU's measures: micro-averaged precision, recall and F1, by exact and by relaxed match."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeVar

import networkx

from chemu.schema import TRIGGER_LABELS, Annotation, Link, Mention

Item = TypeVar("Item", Mention, Link)


@dataclass(frozen=True)
class Counts:
    """Shares are between 0 and 1."""

    right: int = 0
    found: int = 0
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.right + other.right, self.found + other.found, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return self.right / max(1, self.found)

    @property
    def recall(self) -> float:
        return self.right / max(1, self.gold)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(1, self.found + self.gold)


def total(by_label: dict[str, Counts]) -> Counts:
    return sum(by_label.values(), Counts())


def _overlap(one: Item, other: Item) -> bool:
    if isinstance(one, Link):
        return _overlap(one.trigger, other.trigger) and _overlap(one.argument, other.argument)
    return one.label == other.label and one.start < other.end and other.start < one.end


def _overlapping(found: Collection[Item], gold: Collection[Item]) -> int:
    """The most one-to-one matches: a span that covers two gold spans earns one."""
    graph = networkx.Graph((("found", a), ("gold", b)) for a in found for b in gold if _overlap(a, b))
    return len(networkx.bipartite.maximum_matching(graph, [node for node in graph if node[0] == "found"])) // 2


def count(pairs: Iterable[tuple[Collection[Item], Collection[Item]]], *, relaxed: bool = False) -> dict[str, Counts]:
    """Counts by label, from what was found and what is gold in each text."""
    counts: dict[str, Counts] = defaultdict(Counts)
    for all_found, all_gold in pairs:
        for label in {item.label for item in all_found} | {item.label for item in all_gold}:
            found = {item for item in all_found if item.label == label}
            gold = {item for item in all_gold if item.label == label}
            counts[label] += Counts(_overlapping(found, gold) if relaxed else len(found & gold), len(found), len(gold))
    return dict(sorted(counts.items()))


def score(pairs: Collection[tuple[Annotation, Annotation]], *, relaxed: bool = False) -> dict[str, dict[str, Counts]]:
    """Counts by label for "entity", "trigger" and "event", from pairs of prediction and gold."""
    spans = count(((found.mentions, gold.mentions) for found, gold in pairs), relaxed=relaxed)
    return {
        "entity": {label: counts for label, counts in spans.items() if label not in TRIGGER_LABELS},
        "trigger": {label: counts for label, counts in spans.items() if label in TRIGGER_LABELS},
        "event": count(((found.links, gold.links) for found, gold in pairs), relaxed=relaxed),
    }


def spacy_scores(prefix: str, by_label: dict[str, Counts]) -> dict[str, object]:
    """In the shape that `spacy train` and `spacy evaluate` expect."""

    def shares(counts: Counts) -> dict[str, float]:
        return {"p": counts.precision, "r": counts.recall, "f": counts.f1}

    overall = {f"{prefix}_{name}": share for name, share in shares(total(by_label)).items()}
    return {**overall, f"{prefix}_per_type": {label: shares(counts) for label, counts in by_label.items()}}
