"""The structures of a document's compounds, looked up role by role when the first of a role is asked for.

OPSIN is quicker with many names at once, and a reaction's SMILES needs no work-up.
"""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from chemu.records.drafts import Item
from chemu.records.types import Role

if TYPE_CHECKING:
    from chemu.chemistry.names import Resolver
    from chemu.chemistry.structure import Structure

_LEAST_LIKENESS = 0.9


class Structures:
    def __init__(self, items: Sequence[Item], get_resolver: Callable[[], "Resolver"]) -> None:
        self._items = items
        self._get_resolver = get_resolver
        self._by_role: dict[Role, dict[str, Structure | None]] = {}

    def _by_name(self, role: Role) -> "dict[str, Structure | None]":
        if role not in self._by_role:
            origins = (item.origin for item in self._items if item.role == role)
            names = list(dict.fromkeys(origin.name for origin in origins if origin.kind == "name"))
            self._by_role[role] = dict(zip(names, self._get_resolver().resolve_all(names), strict=True))
        return self._by_role[role]

    def of(self, item: Item, role: Role | None = None) -> "Structure | None":
        role = role or item.role
        structure = self.of(item.source, role) if item.source else self._named(item, role)
        if structure and item.racemic:
            structure = self._get_resolver().as_racemate(structure)
        if structure and item.salt:
            structure = self._get_resolver().with_salt(structure, item.salt)
        return structure

    def _named(self, item: Item, role: Role) -> "Structure | None":
        if item.kind != "name":
            return None
        structure, other = self._by_name(role).get(item.name), item.second_spelling
        # A misprint in the text is often right in the heading.
        if (
            structure is None
            and other
            and SequenceMatcher(None, item.key, other.key, autojunk=False).ratio() > _LEAST_LIKENESS
        ):
            return self._get_resolver().resolve(other.name)
        return structure
