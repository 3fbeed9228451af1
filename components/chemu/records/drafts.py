"""What the rules work on. Offsets here count characters of the normal text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal, NamedTuple

from chemu.chemistry.quantities import Quantity, Setting
from chemu.records.sorts import is_common
from chemu.records.types import Role, Status
from chemu.records.words import remembered
from chemu.text.headings import Label

# name: "aniline". title: "the title compound". reference: "Intermediate 7". citation: "Example 3".
# generic: "the appropriate aniline". vague: "a white solid".
Kind = Literal["name", "title", "reference", "citation", "generic", "vague"]
Use = Literal["input", "product", "heading", "model", "replaced", "recovered", "denied", "ignored"]
MEASURES = frozenset(("g", "mL", "mmol", "equiv", "parts", "drops", "mol%"))
_UNIT = attrgetter("unit")


@remembered
def name_key(name: str) -> str:
    """Equal for names that differ only in case, spaces and punctuation."""
    return re.sub(r"[^\w+±*']|_", "", name.lower()).replace("sulph", "sulf")


@dataclass(eq=False, slots=True)
class Item:
    """One mention of a substance or of another procedure."""

    start: int
    end: int
    name: str
    kind: Kind
    tag: str | None = None
    noun: str = ""  # "ester", of "the ester from step 2"
    labels: tuple[Label, ...] = ()
    # Its sentence, in outline: see `Passage`.
    before: str = ""
    after: str = ""
    previous: "Item | None" = field(default=None, repr=False)
    aside: "Aside | None" = field(default=None, repr=False)
    own_asides: "list[Aside]" = field(default_factory=list, repr=False)
    use: Use = "input"
    role: Role = "reactant"
    amounts: list[Quantity] = field(default_factory=list)
    aliases: set[str] = field(default_factory=set)
    citation: "Item | None" = None
    source: "Item | None" = None
    second_spelling: "Item | None" = None
    merged_into: "Item | None" = field(default=None, repr=False)
    replacement: "Item | None" = field(default=None, repr=False)
    inherited: bool = False
    is_precursor: bool = False
    is_slot: bool = False
    salt: str | None = None
    racemic: bool = False
    yield_percent: Quantity | None = None
    yield_qualifiers: tuple[str, ...] = ()
    ee: float | None = None
    dr: str | None = None

    @property
    def key(self) -> str:
        return name_key(self.name)

    @property
    def keys(self) -> set[str]:
        """Everything that it is called."""
        own = {self.key} if self.kind in ("name", "reference") else set()
        return own | self.aliases | (self.source.keys if self.source else set())

    @property
    def is_measured(self) -> bool:
        return bool(self.amounts) and not MEASURES.isdisjoint(map(_UNIT, self.amounts))

    @property
    def is_loose(self) -> bool:
        """A name that neither an amount nor its sort explains."""
        return self.kind == "name" and not self.is_measured and not is_common(self.name)

    @property
    def is_specific(self) -> bool:
        return self.kind in ("name", "reference", "title")

    @property
    def reach(self) -> int:
        """Where it ends, with its brackets."""
        return max(self.end, self.own_asides[-1].end) if self.own_asides else self.end

    @property
    def origin(self) -> "Item":
        """The mention that names it."""
        return self.source.origin if self.source else self

    def refer_to(self, other: "Item") -> None:
        """Unless that would go round in a circle."""
        link: Item | None = other
        while link and link is not self:
            link = link.source
        if link is None:
            self.source = other

    def has(self, unit: str) -> bool:
        return unit in map(_UNIT, self.amounts)


def head_of(item: Item) -> Item:
    return head_of(item.merged_into) if item.merged_into else item


@dataclass(eq=False)
class Aside:
    """A bracketed remark, and the mention that it follows."""

    start: int
    end: int
    owner: Item | None = None


class Action(NamedTuple):
    start: int
    end: int
    is_workup: bool
    items: list[Item]
    settings: dict[str, Setting]


class Link(NamedTuple):
    kind: Literal["analogy", "input"]
    mention: Item
    target: "Section | None"


@dataclass(eq=False)
class Section:
    """An example, a step, a list item, a table or a heading alone. `body` is where its label ends."""

    start: int
    end: int
    body: int
    label: Label | None = None
    parent: "Section | None" = field(default=None, repr=False)
    procedure: tuple[int, int] | None = None
    is_table: bool = False
    is_caption: bool = False
    is_lead_in: bool = False
    is_entry: bool = False
    is_prophetic: bool = False
    title: Item | None = None
    steps: "list[Section]" = field(default_factory=list, repr=False)
    drafts: "list[Draft]" = field(default_factory=list, repr=False)

    @property
    def example(self) -> "Section":
        return self.parent.example if self.parent else self

    @property
    def all_drafts(self) -> "list[Draft]":
        return self.drafts + [draft for step in self.steps for draft in step.all_drafts]


@dataclass(eq=False)
class Draft:
    """A reaction in the making. A template, such as a general procedure, only lends its compounds to others."""

    section: Section
    start: int
    end: int
    inputs: list[Item] = field(default_factory=list)
    products: list[Item] = field(default_factory=list)
    status: Status = "performed"
    find_actions: Callable[[], list[Action]] = field(default=list, repr=False)
    peaks: list[Quantity] = field(default_factory=list)
    models: list[Item] = field(default_factory=list)
    replaced: list[Item] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    follows_previous: bool = False
    is_repeat: bool = False
    is_parallel: bool = False
    is_template: bool = False
    has_data: bool = False
    row_label: str | None = None

    def with_role(self, *roles: Role) -> list[Item]:
        return [item for item in self.inputs if item.role in roles]
