"""The structures of a document's compounds, looked up together when the first is asked for.

The resolver is quicker with many names at once. The work-up is looked up apart: a reaction's SMILES has none.
"""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from chemu.records.drafts import Item

if TYPE_CHECKING:
    from chemu.chemistry.names import Resolver
    from chemu.chemistry.structure import Structure

_LEAST_LIKENESS = 0.9


def _meant_name(item: Item) -> str:
    """EDC is a carbodiimide, unless it is used as the solvent ethylene dichloride."""
    is_poured = item.role == "solvent" or item.has("mL") and not item.has("mmol")
    return "1,2-dichloroethane" if item.name == "EDC" and is_poured else item.name


class Structures:
    def __init__(self, items: Sequence[Item], get_resolver: Callable[[], "Resolver"]) -> None:
        self._items = items
        self._get_resolver = get_resolver
        self._found: dict[bool, dict[str, Structure | None]] = {}

    def _by_name(self, is_workup: bool) -> "dict[str, Structure | None]":
        if is_workup not in self._found:
            origins = (item.origin for item in self._items if (item.role == "workup") == is_workup)
            names = list(dict.fromkeys(_meant_name(origin) for origin in origins if origin.kind == "name"))
            self._found[is_workup] = dict(zip(names, self._get_resolver().resolve_all(names), strict=True))
        return self._found[is_workup]

    def of(self, item: Item) -> "Structure | None":
        return self._with_form(item, item.role == "workup")

    def _with_form(self, item: Item, is_workup: bool) -> "Structure | None":
        structure = self._with_form(item.source, is_workup) if item.source else self._named(item, is_workup)
        if structure and item.racemic:
            structure = self._get_resolver().as_racemate(structure)
        if structure and item.salt:
            structure = self._get_resolver().with_salt(structure, item.salt)
        return structure

    def _named(self, item: Item, is_workup: bool) -> "Structure | None":
        if item.kind != "name":
            return None
        structure, other = self._by_name(is_workup).get(_meant_name(item)), item.second_spelling
        # A misprint in the text is often right in the heading.
        if (
            structure is None
            and other
            and SequenceMatcher(None, item.key, other.key, autojunk=False).ratio() > _LEAST_LIKENESS
        ):
            return self._get_resolver().resolve(other.name)
        return structure
