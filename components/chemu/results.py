"""Results as versioned plain data in `doc.user_data`, and the extensions that read them.

Everything is kept by character offsets, which survive DocBin, other processes and merged tokens.
"""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc, Span

from chemu.schema import Annotation, Link, Mention, Relation

FORMAT_VERSION = 1


class MissingResultError(ValueError):
    """A result was read that the pipeline never computed, or that was not saved with the Doc."""


def store(doc: Doc, name: str, data: Any) -> None:
    doc.user_data[f"chemu.{name}"] = {"version": FORMAT_VERSION, "data": data}


def is_stored(doc: Doc, name: str) -> bool:
    return f"chemu.{name}" in doc.user_data


def stored(doc: Doc, name: str, *, component: str) -> Any:
    """Note that a round trip through bytes turns lists into tuples."""
    if not is_stored(doc, name):
        raise MissingResultError(
            f"This Doc has no {name}: the '{component}' component did not run on it, "
            "or it was saved without DocBin(store_user_data=True)."
        )
    entry = doc.user_data[f"chemu.{name}"]
    if entry["version"] > FORMAT_VERSION:
        raise ValueError(f"This Doc's {name} are in format {entry['version']}: upgrade en_chemu_trf to read them.")
    return entry["data"]


def span_of(doc: Doc, mention: Mention) -> Span:
    span = doc.char_span(mention.start, mention.end, mention.label, alignment_mode="expand")
    if span is None:
        raise ValueError(f"{mention} lies outside this Doc.")
    return span


def _score_key(mention: Mention) -> str:
    return f"{mention.start} {mention.end} {mention.label}"


def set_mentions(doc: Doc, scores: Mapping[Mention, float]) -> None:
    doc.set_ents([span_of(doc, mention) for mention in scores])
    store(doc, "scores", {_score_key(mention): float(score) for mention, score in scores.items()})


def get_score(span: Span) -> float | None:
    """None for a span that the tagger did not find."""
    return stored(span.doc, "scores", component="context_ner").get(_score_key(Mention.of(span)))


def _link(row: Any) -> Link:
    return Link(Mention(*row[:3]), Mention(*row[3:6]), row[6])


def set_links(doc: Doc, scores: Mapping[Link, float]) -> None:
    rows = [[*link.trigger, *link.argument, link.label, float(score)] for link, score in sorted(scores.items())]
    store(doc, "relations", rows)


def get_links(doc: Doc) -> dict[Link, float]:
    return {_link(row): row[7] for row in stored(doc, "relations", component="relations")}


def get_relations(doc: Doc) -> list[Relation]:
    return [
        Relation(span_of(doc, link.trigger), span_of(doc, link.argument), link.label, score)
        for link, score in get_links(doc).items()
    ]


def replace_mentions(doc: Doc, changes: Mapping[Mention, Mention]) -> None:
    """Move or relabel entities. Their scores and relations follow them."""
    if not changes:
        return
    doc.set_ents([span_of(doc, changes.get(mention, mention)) for mention in map(Mention.of, doc.ents)])
    if is_stored(doc, "scores"):
        keys = {_score_key(old): _score_key(new) for old, new in changes.items()}
        scores = stored(doc, "scores", component="context_ner")
        store(doc, "scores", {keys.get(key, key): score for key, score in scores.items()})
    if is_stored(doc, "relations"):
        moved = {
            Link(changes.get(trigger, trigger), changes.get(argument, argument), label): score
            for (trigger, argument, label), score in get_links(doc).items()
        }
        set_links(doc, moved)


def set_gold(doc: Doc, gold: Annotation) -> None:
    """Keep labels whole beside `doc.ents`, so that those it cannot hold still count against recall."""
    links = [[*link.trigger, *link.argument, link.label] for link in gold.links]
    store(doc, "gold", {"id": gold.id, "mentions": [list(mention) for mention in gold.mentions], "links": links})


def annotation_of(doc: Doc, id: str = "") -> Annotation:
    """The Doc's entities, and its events if it has any."""
    links = list(get_links(doc)) if is_stored(doc, "relations") else []
    return Annotation(id, doc.text, [Mention.of(span) for span in doc.ents], links)


def gold_of(doc: Doc) -> Annotation:
    if not is_stored(doc, "gold"):
        return annotation_of(doc)
    gold = stored(doc, "gold", component="convert")
    return Annotation(
        gold["id"], doc.text, [Mention(*row) for row in gold["mentions"]], list(map(_link, gold["links"]))
    )


Span.set_extension("score", getter=get_score, force=True)
Doc.set_extension("relations", getter=get_relations, force=True)
