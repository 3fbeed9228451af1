"""The structures of a document's compounds, all looked up together when the first is asked for."""

from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cached_property
from typing import TYPE_CHECKING

from chemu.records.drafts import Item

if TYPE_CHECKING:
    from chemu.chemistry.names import Resolver
    from chemu.chemistry.structure import Structure

_LEAST_LIKENESS = 0.9


class Structures:
    def __init__(self, items: Iterable[Item], get_resolver: Callable[[], "Resolver"]) -> None:
        self._items = items
        self._get_resolver = get_resolver

    @cached_property
    def _by_name(self) -> "dict[str, Structure | None]":
        names = list(dict.fromkeys(item.origin.name for item in self._items if item.origin.kind == "name"))
        return dict(zip(names, self._get_resolver().resolve_all(names), strict=True))

    def of(self, item: Item) -> "Structure | None":
        structure = self.of(item.source) if item.source else self._named(item)
        if structure and item.racemic:
            structure = self._get_resolver().as_racemate(structure)
        if structure and item.salt:
            structure = self._get_resolver().with_salt(structure, item.salt)
        return structure

    def _named(self, item: Item) -> "Structure | None":
        if item.kind != "name":
            return None
        structure, other = self._by_name.get(item.name), item.second_spelling
        # A misprint in the text is often right in the heading.
        if (
            structure is None
            and other
            and SequenceMatcher(None, item.key, other.key, autojunk=False).ratio() > _LEAST_LIKENESS
        ):
            return self._get_resolver().resolve(other.name)
        return structure
