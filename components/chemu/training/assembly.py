"""Puts trained components into the whole pipeline, and scores it."""

from collections.abc import Iterable

from spacy.language import Language
from spacy.training import Example

from chemu import results, scoring
from chemu.schema import Annotation
from chemu.training.corpus import gold_doc

RULES = ("similarity_fix", "span_normalizer", "workup_fix")


def assemble(nlp: Language, train: list[Annotation], members: Iterable[Language] = ()) -> Language:
    """Add the untrained components around a trained pipeline's own."""
    # spaCy adds this default, and a Doc whose tensor is None fails in `has_vector` and `as_doc`.
    nlp.get_pipe("doc_cleaner").cfg["attrs"].pop("tensor", None)  # type: ignore[attr-defined]
    nlp.add_pipe("procedures", first=True)
    for name in ("ensemble", *RULES, "reactions"):
        nlp.add_pipe(name, before="doc_cleaner")
    for member in members:
        nlp.get_pipe("ensemble").add_member(member)  # type: ignore[attr-defined]
    references = (gold_doc(nlp.make_doc(gold.text), gold) for gold in train)
    nlp.get_pipe("span_normalizer").initialize(lambda: (Example(doc, doc) for doc in references))  # type: ignore[attr-defined]
    return nlp


def predictions(
    nlp: Language, golds: list[Annotation], disable: Iterable[str] = ()
) -> list[tuple[Annotation, Annotation]]:
    docs = nlp.pipe((gold.text for gold in golds), disable=["reactions", *disable])
    return [(results.annotation_of(doc), gold) for doc, gold in zip(docs, golds, strict=True)]


def f1_scores(pairs: list[tuple[Annotation, Annotation]]) -> dict[str, float]:
    """Exact F1 in per cent, for entities, triggers and events."""
    return {kind: round(100 * scoring.total(counts).f1, 2) for kind, counts in scoring.score(pairs).items()}
