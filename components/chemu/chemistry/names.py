"""Names to structures."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from chemu.chemistry.opsin import shared_opsin
from chemu.chemistry.structure import Structure
from chemu.text.normal_form import normal_form


@cache
def _dictionary() -> dict[str, str]:
    rows = (line.split("\t") for line in (Path(__file__).parent / "data/starter.tsv").read_text().splitlines())
    return {name: smiles for smiles, names in rows for name in names.split("; ")}


class Resolver:
    def __init__(self) -> None:
        self._cache: dict[str, Structure | None] = {}

    def resolve(self, name: str) -> Structure | None:
        return self.resolve_all([name])[0]

    def resolve_all(self, names: Iterable[str]) -> list[Structure | None]:
        names = [normal_form(name) for name in names]
        for name in names:
            if smiles := _dictionary().get(name.replace(" ", "")) or _dictionary().get(name.lower()):
                self._cache[name] = Structure.from_smiles(smiles, "dictionary")
        new = [name for name in names if name not in self._cache]
        for name, parse in zip(new, shared_opsin().parse_all(new), strict=True):
            sure = parse.cxsmiles and not any("AMBIGUOUS" in message for message in parse.messages)
            self._cache[name] = Structure.from_smiles(parse.cxsmiles.split()[0], "opsin") if sure else None
        return [self._cache[name] for name in names]

    def with_salt(self, structure: Structure, salt_text: str) -> Structure | None:
        """None if the salt is not understood."""
        if "hydrochloride" not in salt_text and "HCl" not in salt_text:
            return None
        if "Cl" in structure.smiles.split("."):
            return structure
        return Structure.from_smiles(f"Cl.{structure.smiles}", structure.source)

    def as_racemate(self, structure: Structure) -> Structure:
        return Structure.from_smiles(structure.smiles.replace("@", ""), structure.source) or structure


@cache
def default_resolver() -> Resolver:
    return Resolver()


def resolver_for(pubchem: bool) -> Resolver:
    return default_resolver()
