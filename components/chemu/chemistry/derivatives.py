"""Compounds named after their parent: "cortisone 21-acetate", "tramadol N-oxide", "O-desmethylvenlafaxine".

OPSIN reads few of these, and none whose parent only our dictionary knows.
"""

import re
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from rdkit import Chem

from chemu.chemistry.salt_words import addend_name
from chemu.chemistry.salts import neutralised

_smarts = Chem.MolFromSmarts
_COUNTS = {"": 1, "mono": 1, "di": 2, "bis": 2, "tri": 3, "tris": 3, "tetra": 4, "penta": 5, "hexa": 6}
_MAX_WAYS = 12

_HYDROXY = _smarts("[OH;$(O[CX4,c])]")
_ACID = _smarts("[OH;$(OC=O),$(OS(=O)=O)]")
_SUPPLIER = _smarts("[Cl,#7;!H0]")
# An amine takes oxygen or an alkyl group before a pyridine does.
_BASES = (_smarts("[NX3;H0;+0;$(N([CX4])([CX4])[CX4])]"), _smarts("[nX2;+0;r6]"))
_EDITED_SITES = {
    "N-oxide": _BASES,
    "quaternary": _BASES,
    "oxime": (_smarts("[OX1;$(O=[CX3H][#6]),$(O=C([#6])[#6])]"),),
    "O-demethyl": (_smarts("[CH3][OX2]"),),
    "N-demethyl": (_smarts("[CH3][NX3]"),),
}
_IODINE = _smarts("I")
# Of a corticoid's hydroxy groups, a bare "acetate" means this one, number 21.
_KETOL = _smarts("[OH;$(O[CH2]C(=O)[C;R])]")


class Derivative(NamedTuple):
    parent: str
    part: str | None
    """The name of the compound that supplies the new group."""
    kind: str
    times: int = 1
    locants: tuple[str, ...] = ()


_PLACES = r"(?:(?P<locants>\d{1,2}'?[αβ]?(?:,\d{1,2}'?[αβ]?)*)-)?"
_TIMES = r"(?P<times>(?:mono|di|bis|tris?|tetra|penta|hexa)(?!fl|chlor|meth|phenyl|hydrop))?-?"
_PARENT = r"(?P<parent>.{4,}?),? "
# The pattern, the kind, and the name of the compound that supplies the group.
_WORDINGS = [
    (re.compile(pattern, re.IGNORECASE), kind, part)
    for pattern, kind, part in (
        (rf"{_PARENT}{_PLACES}{_TIMES}(?P<part>\S+yl) ether", "ether", "{} iodide"),
        (rf"{_PARENT}{_TIMES}(?P<part>\S+yl) ester", "ester", "{} iodide"),
        (rf"{_PARENT}{_PLACES}{_TIMES}(?P<part>\S+ate)(?: ester)?(?<!hydrate)", "acylated", "{}"),
        (r"(?P<parent>.+ (?:acid|ester))[ -]chloride", "acid", "hydrogen chloride"),
        (r"(?P<parent>.+ acid) amide", "acid", "ammonia"),
        (r"(?P<parent>.+ acid) imidazolide", "acid", "imidazole"),
        (r"(?P<parent>.+ acid),? (?:[γδ]-)?lactone", "lactone", None),
        (r"(?P<parent>.{4,}?)[ -]N-oxide", "N-oxide", None),
        (r"(?P<parent>.{4,}?) metho?(?P<part>iodide|bromide|chloride)", "quaternary", "hydrogen {}"),
        (r"(?P<parent>.{4,}?) metho[ -]?(?P<part>p-toluenesulfonate)", "quaternary", "{}"),
        (r"(?P<parent>.{4,}?) oxime", "oxime", None),
        (r"(?-i:O)-des?methyl[ -]?(?P<parent>[a-z]+)", "O-demethyl", None),
        (r"(?-i:N)-des?methyl[ -]?(?P<parent>[a-z]+)", "N-demethyl", None),
        (r"(?P<part>\S+yl) (?P<parent>[a-z-]+)ate", "ester", "{} iodide"),
    )
]
_CUE = re.compile(r"(?:ether|ester|ate|ide|lactone|oxime)$|des?methyl", re.IGNORECASE)


def read(name: str) -> Derivative | None:
    for pattern, kind, part in _WORDINGS if _CUE.search(name) else ():
        if match := pattern.fullmatch(name):
            words = match.groupdict("")
            parent, term = words["parent"], words.get("part", "")
            if kind == "acylated" and parent.endswith("yl"):
                continue
            if match.start("parent") and term:
                parent += "ic acid"
            if term.endswith("ate"):
                term = addend_name(term)
            places = tuple(re.findall(r"\d+'?", words.get("locants", "")))
            times = _COUNTS[words.get("times", "").lower()]
            return Derivative(parent, part and part.format(term), kind, times, places)
    return None


def _sites(molecule: Chem.Mol, *patterns: Chem.Mol) -> list[int]:
    """Those of the first pattern that has any."""
    return [match[0] for match in next(filter(None, map(molecule.GetSubstructMatches, patterns)), ())]


def _open_at(molecule: Chem.RWMol, index: int) -> None:
    """Turns an atom into the mark at which `molzip` joins."""
    mark = Chem.Atom(0)
    mark.SetAtomMapNum(1)
    molecule.ReplaceAtom(index, mark)


def _bonded(molecule: Chem.RWMol, site: int, element: int) -> int:
    atom = molecule.GetAtomWithIdx(site)
    atom.SetNumExplicitHs(max(0, atom.GetNumExplicitHs() - 1))
    molecule.AddBond(site, new := molecule.AddAtom(Chem.Atom(element)), Chem.BondType.SINGLE)
    return new


def _with_group(parent: Chem.Mol, site: int, group: Chem.Mol, leaving: int) -> Chem.Mol:
    """The group, less its leaving atom, in place of a hydrogen at the site."""
    one, other = Chem.RWMol(parent), Chem.RWMol(group)
    _open_at(one, _bonded(one, site, 0))
    _open_at(other, leaving)
    return Chem.molzip(one, other)


def _edited(parent: Chem.Mol, site: int, kind: str) -> Chem.Mol:
    molecule = Chem.RWMol(parent)
    if kind == "oxime":
        molecule.GetAtomWithIdx(site).SetAtomicNum(7)
        _bonded(molecule, site, 8)
    elif kind.endswith("demethyl"):
        molecule.RemoveAtom(site)
    else:
        molecule.GetAtomWithIdx(site).SetFormalCharge(1)
        new = _bonded(molecule, site, 8 if kind == "N-oxide" else 6)
        molecule.GetAtomWithIdx(new).SetFormalCharge(-1 if kind == "N-oxide" else 0)
    return molecule.GetMol()


def _lactones(parent: Chem.Mol) -> Iterator[Chem.Mol]:
    for acid in _sites(parent, _ACID):
        for alcohol in _sites(parent, _HYDROXY):
            molecule = Chem.RWMol(parent)
            molecule.AddBond(alcohol, parent.GetAtomWithIdx(acid).GetNeighbors()[0].GetIdx(), Chem.BondType.SINGLE)
            molecule.RemoveAtom(acid)
            yield molecule.GetMol()


def _ways(derivative: Derivative, parent: Chem.Mol, part: Chem.Mol | None, numbers: list[str]) -> Iterator[Chem.Mol]:
    kind = derivative.kind
    if kind == "lactone":
        yield from _lactones(parent)
    elif kind == "acid" and part:
        yield from (_with_group(part, _sites(part, _SUPPLIER)[0], parent, site) for site in _sites(parent, _ACID))
    elif kind in _EDITED_SITES:
        for site in _sites(parent, *_EDITED_SITES[kind]):
            molecule = _edited(parent, site, kind)
            yield Chem.CombineMols(molecule, part) if part else molecule
    elif part and len(leaving := _sites(part, _ACID if kind == "acylated" else _IODINE)) == 1:
        sites = _sites(parent, _ACID if kind == "ester" else _HYDROXY)
        if kind == "ester" and len(sites) > derivative.times:
            return  # "Ethyl malonate" is an old name of the diester.
        if derivative.locants:
            neighbours = {site: parent.GetAtomWithIdx(site).GetNeighbors()[0].GetIdx() for site in sites}
            sites = [site for site in sites if numbers[neighbours[site]] in derivative.locants]
        elif derivative.part == "acetic acid" and derivative.times == 1:
            sites = _sites(parent, _KETOL) or sites
        for chosen in islice(combinations(sites, derivative.times), _MAX_WAYS):
            molecule = parent
            for site in sorted(chosen, reverse=True):
                molecule = _with_group(molecule, site, part, leaving[0])
                Chem.SanitizeMol(molecule)
            yield molecule


def made(derivative: Derivative, parent: Chem.Mol, part: Chem.Mol | None, numbers: list[str]) -> Chem.Mol | None:
    """None unless every place that the name allows gives the same compound. `numbers` are the parent's locants."""
    if derivative.locants and (len(numbers) != parent.GetNumAtoms() or len(derivative.locants) != derivative.times):
        return None
    results = {}
    for molecule in _ways(derivative, parent, part, numbers):
        Chem.SanitizeMol(molecule)
        results[Chem.MolToSmiles(molecule)] = molecule
    return neutralised(results.popitem()[1]) if len(results) == 1 else None
