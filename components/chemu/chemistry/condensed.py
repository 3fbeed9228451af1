"""Condensed structural formulas, such as CH3CH2OH, Et3N and PhMgBr, read by valence.

Every way of cutting the formula into atoms and groups is tried. It has a structure only if all
the ways that satisfy every valence agree, so a molecular formula such as C2H6O has none.
"""

import itertools
from typing import NamedTuple

from rdkit import Chem

from chemu.chemistry.structure import parse_smiles
from chemu.chemistry.tables import by_word

# "*" marks each open bond, in the order in which a formula uses them from left to right.
GROUPS = by_word({
    "Me": "C*", "Et C2H5": "CC*", "Pr nPr": "CCC*", "iPr": "CC*C", "Bu nBu": "CCCC*", "iBu": "CC(C)C*",
    "sBu": "CCC*C", "tBu": "CC*(C)C", "Cy": "C1CCCCC1*", "Ph C6H5": "c1ccccc1*", "Bn Bzl": "c1ccccc1C*",
    "Ac": "CC*=O", "Bz": "c1ccccc1C*=O", "Piv": "CC(C)(C)C*=O", "Boc BOC": "CC(C)(C)OC*=O",
    "Cbz CBz CBZ": "c1ccccc1COC*=O", "Fmoc FMOC": "c1ccc2c(c1)-c1ccccc1C2COC*=O", "Alloc": "C=CCOC*=O",
    "Ms": "CS*(=O)=O", "Ts Tos": "Cc1ccc(cc1)S*(=O)=O", "Tf": "FC(F)(F)S*(=O)=O",
    "Tr Trt": "c1ccccc1C*(c1ccccc1)c1ccccc1", "PMB": "COc1ccc(cc1)C*", "MOM": "COC*", "MEM": "COCCOC*",
    "SEM": "C[Si](C)(C)CCOC*", "TMS": "C[Si]*(C)C", "TES": "CC[Si]*(CC)CC", "TBS TBDMS": "CC(C)(C)[Si]*(C)C",
    "TIPS": "CC(C)[Si]*(C(C)C)C(C)C", "TBDPS": "CC(C)(C)[Si]*(c1ccccc1)c1ccccc1", "Su": "O=C1CCC(=O)N1*",
    "Bpin BPin": "CC1(C)OB*OC1(C)C",
})  # fmt: skip
_FUNCTIONS = {
    "CO": "C**(=O)", "C(O)": "C**(=O)", "C(=O)": "C**(=O)", "CO2": "C*(=O)O*", "O2C": "O*C*=O", "OOC": "O*C*=O",
    "SO2": "S**(=O)=O", "SO3": "S*(=O)(=O)O*", "P(O)": "P***(=O)", "CN": "C*#N", "CHO": "C*=O",
    "NO2": "[N+]*(=O)[O-]", "N3": "N*=[N+]=[N-]", "NCO": "N*=C=O", "NCS": "N*=C=S",
    "CH=CH": "C*=C*", "CH2=CH": "C=C*", "CH=CH2": "C*=C",
}  # fmt: skip
# Read backwards, so only at the start: CH3NC is no nitrile.
_LEADING = {"NC": "C*#N", "O2N": "[N+]*(=O)[O-]", "OHC": "C*=O"}
METALS = by_word({
    "Li Na K Rb Cs Ag": (1,), "Mg Ca Sr Ba Zn Cd Ni Pd Mn": (2,), "Al Ga In Sc La Yb Bi": (3,), "Zr Hf": (4,),
    "Cu Hg": (1, 2), "Fe Co Cr Sm Ru Rh": (2, 3), "Sn Pb Pt": (2, 4), "Ti Ce": (3, 4), "Au": (1, 3), "Sb": (3, 5),
})  # fmt: skip
_VALENCES = METALS | {"C": (4,), "Si": (4,), "N": (3,), "P": (3,), "B": (3,), "O": (2,), "S": (2,)}
_VALENCES |= dict.fromkeys(("H", "F", "Cl", "Br", "I"), (1,))
_UNITS = [
    *GROUPS.items(),
    *_FUNCTIONS.items(),
    ("D", "[2H]*"),
    *((symbol, f"[{symbol}]" + "*" * valence) for symbol, valences in _VALENCES.items() for valence in valences),
]
_UNITS_BY_INITIAL = {symbol[0]: [unit for unit in _UNITS if unit[0][0] == symbol[0]] for symbol, _ in _UNITS}
_MAX_READINGS = 200
_MAX_UNITS = 150


class _Token(NamedTuple):
    unit: "str | tuple[_Token, ...]"
    """SMILES with open bonds, or the contents of a bracket."""
    repeats: int


class _NoStructureError(Exception):
    pass


def _closing_bracket(text: str, start: int) -> int:
    depths = itertools.accumulate((character == "(") - (character == ")") for character in text[start:])
    return next((start + offset for offset, depth in enumerate(depths) if depth == 0), start)


def _readings(text: str) -> list[tuple[_Token, ...]]:
    rests: dict[int, list[tuple[_Token, ...]]] = {len(text): [()]}
    for start in reversed(range(len(text))):
        units = [*_UNITS_BY_INITIAL.get(text[start], ()), *(() if start else _LEADING.items())]
        found: list[tuple[int, str | tuple[_Token, ...]]]
        found = [(start + len(symbol), unit) for symbol, unit in units if text.startswith(symbol, start)]
        # "(O)" is an oxo group, never a link in the chain.
        if text[start] == "(" and text[start : start + 3] != "(O)" and (close := _closing_bracket(text, start)) > start:
            found += [(close + 1, inner) for inner in _readings(text[start + 1 : close])]
        rests[start] = []
        for end, unit in found:
            digit = text[end : end + 1] if text[end : end + 1] in tuple("23456789") else ""
            # C3 or O2 says nothing about how the atoms are joined.
            if not (digit and isinstance(unit, str) and unit.count("*") > 1):
                rests[start] += [(_Token(unit, int(digit or 1)), *rest) for rest in rests[end + len(digit)]]
        if len(rests[start]) > _MAX_READINGS:
            raise _NoStructureError
    return rests[0]


class _Assembly:
    """Units side by side in one SMILES, joined by ring-closure numbers."""

    def __init__(self) -> None:
        self.units: list[str] = []
        self.closures: list[str] = []

    def smiles(self) -> str:
        return ".".join(self.units).replace("*", "{}").format(*self.closures)

    def bond(self, one: int, other: int) -> None:
        self.closures[one] = self.closures[other] = f"%({100 + one})"

    def add(self, unit: str | tuple[_Token, ...]) -> list[int]:
        """Returns the bonds left open."""
        if len(self.units) > _MAX_UNITS:
            raise _NoStructureError
        if not isinstance(unit, str):
            return self.chain(unit)
        self.units.append(unit)
        self.closures += [""] * unit.count("*")
        return list(range(len(self.closures) - unit.count("*"), len(self.closures)))

    def chain(self, tokens: tuple[_Token, ...]) -> list[int]:
        """End groups join the centre before them, or wait for the first. Each centre joins the one before."""
        open_bonds: list[int] = []
        has_centre = False
        for unit in (token.unit for token in tokens for _ in range(token.repeats)):
            bonds = self.add(unit)
            if len(bonds) == 1 and not has_centre:
                open_bonds += bonds
            elif len(bonds) == 1 and open_bonds:
                self.bond(open_bonds.pop(0), bonds[0])
            elif len(bonds) > 1 and len(open_bonds) <= len(bonds) and (not has_centre or len(open_bonds) == 1):
                for one, other in zip(open_bonds, bonds, strict=False):
                    self.bond(one, other)
                open_bonds, has_centre = bonds[len(open_bonds) :], True
            else:
                raise _NoStructureError
        if not has_centre and len(open_bonds) == 2:
            self.bond(*open_bonds)
            return []
        return open_bonds


def _assembled(tokens: tuple[_Token, ...]) -> str | None:
    assembly = _Assembly()
    try:
        molecule = None if assembly.chain(tokens) else parse_smiles(assembly.smiles())
    except _NoStructureError:
        return None
    return Chem.MolToSmiles(molecule) if molecule else None


def condensed_smiles(formula: str) -> str | None:
    try:
        structures = {_assembled(tokens) for tokens in _readings(formula)} - {None}
    except _NoStructureError:
        return None
    return structures.pop() if len(structures) == 1 else None
