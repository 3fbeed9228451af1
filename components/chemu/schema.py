"""Labels, and the types of entities and events."""

from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Span

COMPOUND_LABELS = ("STARTING_MATERIAL", "REAGENT_CATALYST", "REACTION_PRODUCT", "SOLVENT", "OTHER_COMPOUND")
ENTITY_LABELS = (*COMPOUND_LABELS, "TIME", "TEMPERATURE", "YIELD_PERCENT", "YIELD_OTHER", "EXAMPLE_LABEL")
TRIGGER_LABELS = ("REACTION_STEP", "WORKUP")

# Registered with displaCy. Light enough for black text.
COLORS = {
    "STARTING_MATERIAL": "#9ecdf5",
    "REAGENT_CATALYST": "#cdb8f2",
    "REACTION_PRODUCT": "#92e0a5",
    "SOLVENT": "#a8ebe8",
    "OTHER_COMPOUND": "#d9d2c3",
    "TIME": "#fbe7a1",
    "TEMPERATURE": "#ffc9a3",
    "YIELD_PERCENT": "#d3ed82",
    "YIELD_OTHER": "#e6f3bd",
    "EXAMPLE_LABEL": "#c7d0dd",
    "REACTION_STEP": "#ff9f9f",
    "WORKUP": "#f7c1e3",
}


class Mention(NamedTuple):
    """A labelled stretch of text, by character offsets."""

    start: int
    end: int
    label: str

    @classmethod
    def of(cls, span: Span) -> "Mention":
        return cls(span.start_char, span.end_char, span.label_)


class Link(NamedTuple):
    """An event by character offsets."""

    trigger: Mention
    argument: Mention
    label: str


@dataclass
class Annotation:
    """A text and its labels, free of tokens: spans may overlap or end inside a word."""

    id: str
    text: str
    mentions: list[Mention] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


class Relation(NamedTuple):
    """An event in a Doc: a trigger, one of its arguments, and the probability that they belong together."""

    trigger: Span
    argument: Span
    label: str
    score: float
