"""Names, as patents write them, to structures. RDKit and Java are loaded when a name first needs them."""

from collections import OrderedDict, deque
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from chemu.chemistry.opsin import MAX_NAME_LENGTH, shared_opsin
from chemu.chemistry.structure import Structure

if TYPE_CHECKING:
    from chemu.chemistry.pubchem import PubChem
    from chemu.chemistry.systematic import Lookup

_SIDE_BY_SIDE = 16


class Resolver:
    """Gives a name its structure, or None where the name is unknown, ambiguous or generic.

    All resolvers of a process share one OPSIN. A resolver can be shared between threads and used after a fork.
    """

    def __init__(self, *, pubchem: "PubChem | None" = None, cache_size: int = 50_000) -> None:
        self.pubchem = pubchem
        self.cache_size = cache_size
        self._cache: OrderedDict[str, Structure | None] = OrderedDict()

    def resolve(self, name: str) -> Structure | None:
        return self.resolve_all([name])[0]

    def resolve_all(self, names: Iterable[str]) -> list[Structure | None]:
        """One answer for each name, in order. Quicker than one by one: OPSIN works alongside."""
        if isinstance(names, str):
            raise TypeError("resolve_all takes several names: use resolve for one.")
        names = list(names)
        answers: dict[str, Structure | None] = {}
        for name in names:
            # No lock, which a fork could leave held: at worst two threads work out the same name.
            with suppress(KeyError):
                answers[name] = self._cache[name]
                self._cache.move_to_end(name)
        if new := [name for name in dict.fromkeys(names) if name not in answers and len(name) <= MAX_NAME_LENGTH]:
            fresh = self._look_up(new)
            answers |= fresh
            self._cache.update(fresh)
            with suppress(KeyError):
                while len(self._cache) > self.cache_size:
                    self._cache.popitem(last=False)
        return [answers.get(name) for name in names]

    def with_salt(self, structure: Structure, salt_text: str) -> Structure | None:
        """Add a salt stated apart from the name: "as its hydrochloride salt", "TFA salt", "dihydrochloride".

        What the structure already holds is not added again. None if the salt is not understood, since the
        structure without it would be wrong.
        """
        from chemu.chemistry.lookup import look_up_salt

        if len(salt_text) > MAX_NAME_LENGTH:
            return None
        return _finish({salt_text: look_up_salt(structure, salt_text)}).get(salt_text)

    def as_racemate(self, structure: Structure) -> Structure:
        """For a compound that the text calls racemic apart from its name."""
        from chemu.chemistry.stereo import grouped, molecule_of, structure_of

        return structure_of(grouped(molecule_of(structure), "racemic"), structure.source) or structure

    def _look_up(self, names: list[str]) -> dict[str, Structure | None]:
        """Leaves out the names about which PubChem could not be asked."""
        from chemu.chemistry.lookup import look_up

        offline = _finish({name: look_up(name) for name in names})
        answers = dict.fromkeys(names) | offline
        if self.pubchem:
            from chemu.chemistry.pubchem import PubChemUnavailableError

            for name in (name for name, structure in offline.items() if structure is None):
                try:
                    answers |= _finish({name: look_up(name, self.pubchem.smiles)})
                except PubChemUnavailableError:
                    del answers[name]
        return answers


def _finish(lookups: "dict[str, Lookup[Structure | None]]") -> dict[str, Structure | None]:
    """Run look-ups in turn, so that OPSIN answers one while others run. Those that refuse their name are left out."""
    from rdkit import rdBase
    from rdkit.Chem import MolSanitizeException

    from chemu.chemistry.lookup import AmbiguousNameError

    opsin = shared_opsin()
    results: dict[str, Structure | None] = {}
    fresh = deque(lookups)
    asking: deque[tuple[str, list[str]]] = deque()
    while fresh or asking:
        is_fresh = fresh and len(asking) < _SIDE_BY_SIDE
        name, questions = (fresh.popleft(), []) if is_fresh else asking.popleft()
        try:
            with rdBase.BlockLogs():
                questions = next(lookups[name]) if is_fresh else lookups[name].send(opsin.parse_all(questions))
        except StopIteration as stop:
            results[name] = stop.value
        except (AmbiguousNameError, MolSanitizeException):
            pass
        else:
            opsin.prepare(questions)
            asking.append((name, questions))
    return results


@cache
def default_resolver() -> Resolver:
    """The process's offline resolver."""
    return Resolver()


@cache
def _online_resolver() -> Resolver:
    from chemu.chemistry.pubchem import PubChem

    return Resolver(pubchem=PubChem())


def resolver_for(pubchem: bool) -> Resolver:
    """The process's resolver for a component's `pubchem` setting."""
    return _online_resolver() if pubchem else default_resolver()
