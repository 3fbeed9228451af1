"""Filling the pool, and drawing the seeds and the held-out sentences from it."""

import heapq
import random
from collections import Counter
from collections.abc import Collection, Iterable

from chemu.annotation.encoding import read_tokens
from chemu.annotation.rules import RuleAnnotator
from chemu.annotation.sentences import MAX_SENTENCE, Labelled, sentences_of, tokenize
from chemu.annotation.store import HELD_OUT, SEEDS, Labelling, Store
from chemu.formats.document import Document
from chemu.schema import Annotation
from chemu.training.files import fingerprint

# Seeds in which the rules find nothing teach what is no entity, and show the corrector what the rules miss.
_UNMATCHED_SHARE = 0.2


def usable_sentences(annotation: Annotation, skipped: Counter[str]) -> Iterable[Labelled]:
    for sentence in sentences_of(annotation):
        if len(sentence.text) > MAX_SENTENCE:
            skipped[f"sentences of over {MAX_SENTENCE:,} characters, left out"] += 1
        elif len(sentence.text) > 50 or len(read_tokens(tokenize(sentence.text))):
            yield sentence


def fill_pool(store: Store, documents: Iterable[Document], limit: int, skipped: Counter[str]) -> None:
    """Past `limit` a sample is kept, which is the same for the same sentences in any order."""
    heap: list[tuple[str, str]] = []
    sources: dict[str, str] = {}
    read = 0
    for document in documents:
        for text, _ in usable_sentences(Annotation(document.id, document.text), skipped):
            if text not in sources:
                read += 1
                sources[text] = document.id
                heapq.heappush(heap, (fingerprint(text), text))
                if len(heap) > limit:
                    del sources[heapq.heappop(heap)[1]]
    if read > limit:
        skipped[f"sentences beyond --pool-size {limit}, left out at random"] += read - limit
    with store.transaction():
        for text, source in sources.items():
            store.add(text, source)


def hold_out(store: Store, count: int, seed: int) -> None:
    """Until `count` sentences are held out."""
    pool, wanted = list(store.pool()), count - len(store.items(HELD_OUT, HELD_OUT))
    with store.transaction():
        store.choose(random.Random(f"held out {seed}").sample(pool, max(0, min(wanted, len(pool)))), HELD_OUT, "random")


def _balanced(proposals: dict[int, Labelled], labels: Collection[str], count: int) -> list[int]:
    """Each label takes its turn, so that the rare ones are among the seeds."""
    queues = [[id for id, each in proposals.items() if any(m.label == name for m in each.mentions)] for name in labels]
    turns = sorted((turn, id) for queue in queues for turn, id in enumerate(queue))
    matched = list(dict.fromkeys(id for _, id in turns))[: count - int(count * _UNMATCHED_SHARE)]
    unmatched = [id for id, each in proposals.items() if not each.mentions]
    return (
        matched + unmatched[: round(len(matched) * _UNMATCHED_SHARE / (1 - _UNMATCHED_SHARE))][: count - len(matched)]
    )


def propose_seeds(store: Store, rules: RuleAnnotator, labels: Collection[str], count: int, seed: int) -> None:
    """Seeds that a person has labelled stay. The others are drawn afresh, so that rules can be tried again."""
    seeds = store.items(SEEDS, SEEDS)
    unchecked = {item.id: item.text for item in seeds if item.labelling and item.labelling.author == "rule"}
    wanted, candidates = max(0, count - len(seeds) + len(unchecked)), store.pool() | unchecked
    order = random.Random(seed).sample(sorted(candidates), len(candidates))
    proposals, found = {}, Counter[str]()
    for id, proposal in zip(order, rules(candidates[id] for id in order), strict=True):
        proposals[id] = proposal
        found.update({mention.label for mention in proposal.mentions})
        if len(proposals) >= 10 * wanted and all(found[label] * len(labels) >= wanted for label in labels):
            break
    if wanted and not found:
        raise ValueError(f"the rules match nothing in the pool's {len(candidates):,} sentences")
    with store.transaction():
        store.choose(unchecked, None, None)
        for id in _balanced(proposals, labels, wanted):
            store.choose([id], SEEDS, "rules")
            store.label(id, Labelling("rule", rules.name, proposals[id].mentions))
