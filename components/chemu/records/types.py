"""What `doc._.reactions` returns. Offsets count characters of `doc.text`; `to_dict` gives plain JSON data."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from spacy.tokens import Doc, Span

from chemu.chemistry.quantities import Quantity
from chemu.results import span_of
from chemu.schema import Mention

if TYPE_CHECKING:
    from chemu.chemistry.structure import Structure

Role = Literal["reactant", "reagent", "solvent", "workup", "product"]
Status = Literal["performed", "prophetic", "failed"]
Amount = Quantity
CHECK_NAMES = ("mass_moles", "yield", "mass_spectrum", "elements")


@dataclass(frozen=True)
class Condition:
    """In °C, h, kPa or pH. Words such as "reflux", "overnight" or "argon" have `text` alone."""

    text: str
    start: int
    end: int
    value: float | None = None
    upper: float | None = None
    unit: str | None = None


@dataclass(frozen=True)
class Check:
    """Whether the patent's own numbers agree. "unchecked" means that the text gives too little to tell."""

    outcome: Literal["passed", "failed", "unchecked"]
    detail: str = ""


@dataclass(frozen=True)
class ProcedureLink:
    """A reference, at `start` to `end`, to the procedure that this one follows or that made one of its inputs.

    `target` holds the offsets of that procedure, or None where it was not found.
    """

    kind: Literal["analogy", "input"]
    label: str
    start: int
    end: int
    target: tuple[int, int] | None = None


@dataclass(frozen=True, eq=False)
class _Located:
    doc: Doc = field(repr=False)
    start: int
    end: int

    @property
    def span(self) -> Span:
        return span_of(self.doc, Mention(self.start, self.end, ""))


@dataclass(frozen=True, eq=False)
class Compound(_Located):
    """One substance of a reaction. Its structure is worked out when first read.

    Where `name` only points elsewhere ("the title compound"), `refers_to` is the name found there.
    An `inherited` compound is named in the procedure that this one follows, and its offsets point there.
    """

    name: str
    role: Role
    find_structure: Callable[[], "Structure | None"] | None = field(repr=False)  # None if nothing names it
    amounts: tuple[Amount, ...] = ()
    inherited: bool = False
    refers_to: str | None = None
    refers_to_offsets: tuple[int, int] | None = None
    yield_percent: float | None = None
    yield_offsets: tuple[int, int] | None = None
    yield_qualifiers: tuple[str, ...] = ()  # "crude", "quantitative", "over 2 steps"
    ee: float | None = None
    dr: str | None = None

    @cached_property
    def structure(self) -> "Structure | None":
        return self.find_structure() if self.find_structure else None

    @property
    def smiles(self) -> str | None:
        return self.structure.smiles if self.structure else None

    @property
    def cxsmiles(self) -> str | None:
        return self.structure.cxsmiles if self.structure else None

    @property
    def inchi_key(self) -> str | None:
        return self.structure.inchi_key if self.structure else None

    @property
    def structure_source(self) -> str | None:
        return self.structure.source if self.structure else None

    def amount(self, unit: str) -> float | None:
        """The first amount in that unit."""
        return next((amount.value for amount in self.amounts if amount.unit == unit), None)

    def to_dict(self) -> dict[str, Any]:
        names = ["name", "start", "end", "role", "amounts", "smiles", "cxsmiles", "inchi_key", "structure_source"]
        names += ["inherited", "refers_to", "refers_to_offsets"]
        if self.role == "product":
            names += ["yield_percent", "yield_offsets", "yield_qualifiers", "ee", "dr"]
        return {name: _plain(getattr(self, name)) for name in names}


@dataclass(frozen=True, eq=False)
class Step(_Located):
    """One action. `trigger` is the word that names it; `compounds` are among the reaction's inputs and products."""

    trigger: str
    kind: Literal["reaction", "workup"]
    compounds: tuple[Compound, ...] = ()
    temperature: Condition | None = None
    time: Condition | None = None
    atmosphere: Condition | None = None
    pressure: Condition | None = None
    ph: Condition | None = None

    def to_dict(self) -> dict[str, Any]:
        names = ("trigger", "start", "end", "kind", "temperature", "time", "atmosphere", "pressure", "ph")
        compounds = [{"name": each.name, "start": each.start, "end": each.end} for each in self.compounds]
        return {**{name: _plain(getattr(self, name)) for name in names}, "compounds": compounds}


@dataclass(frozen=True, eq=False)
class Reaction(_Located):
    """One reaction. `inputs` is everything put in, work-up included; `peaks` are the reported m/z values."""

    label: str | None
    status: Status
    inputs: tuple[Compound, ...]
    products: tuple[Compound, ...]
    run_checks: Callable[["Reaction"], dict[str, Check]] = field(repr=False)
    find_steps: Callable[[], tuple[Step, ...]] = field(repr=False)
    links: tuple[ProcedureLink, ...] = ()
    peaks: tuple[Amount, ...] = ()

    def with_role(self, *roles: Role) -> list[Compound]:
        return [compound for compound in self.inputs if compound.role in roles]

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return self.find_steps()

    @cached_property
    def smiles(self) -> str | None:
        """reactants>agents>products. None unless there are reactants and products, and each has a structure."""
        reactants = self.with_role("reactant")
        needed = (*self.products, *reactants)
        if not (reactants and self.products and all(each.find_structure for each in needed)):
            return None
        if not all(each.smiles for each in needed):
            return None
        sides = (reactants, self.with_role("reagent", "solvent"), self.products)
        return ">".join(".".join(_distinct(each.smiles for each in side)) for side in sides)

    @cached_property
    def key(self) -> str | None:
        """The same for reactions with the same reactants and products. None where `smiles` is."""
        if self.smiles is None:
            return None
        sides = (self.with_role("reactant"), self.products)
        identity = ">>".join(".".join(sorted(_distinct(each.inchi_key for each in side))) for side in sides)
        return hashlib.sha256(identity.encode()).hexdigest()[:24]

    @cached_property
    def checks(self) -> dict[str, Check]:
        """One for each of `CHECK_NAMES`."""
        return self.run_checks(self)

    def to_dict(self) -> dict[str, Any]:
        names = ("start", "end", "label", "status", "smiles", "key", "inputs", "products", "steps", "links", "peaks")
        checks = {name: asdict(check) for name, check in self.checks.items()}
        return {**{name: _plain(getattr(self, name)) for name in names}, "checks": checks}


def _distinct(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(value for value in values if value))


def _plain(value: Any) -> Any:
    if isinstance(value, Quantity):
        return value._asdict()
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, Compound | Step):
        return value.to_dict()
    if isinstance(value, Condition | ProcedureLink):
        return {name: _plain(each) for name, each in vars(value).items()}
    return value
