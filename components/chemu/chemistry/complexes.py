"""Metal complexes with neutral ligands, by formula or by name, with their parts in any order.

Ligands are written as separate components, since SMILES has no agreed form for their bonds.
"""

import re

from chemu.chemistry.dictionary import dictionary_smiles, name_key
from chemu.chemistry.formulas import compact_formula

# Each metal's symbol, and how many halides it takes where the name leaves that out.
_METALS = {
    "palladium": ("Pd", 2),
    "nickel": ("Ni", 2),
    "platinum": ("Pt", 2),
    "rhodium": ("Rh", 1),
    "ruthenium": ("Ru", 2),
}
_ANIONS = {"Cl": "Cl", "Br": "Br", "OAc": "OC(C)=O", "chlor": "Cl", "brom": "Br", "acet": "OC(C)=O"}
_MULTIPLIERS = {"bis": 2, "di": 2, "tris": 3, "tetrakis": 4, "tetra": 4}
_OTHER_LIGANDS = ("acetonitrile", "benzonitrile", "dba", "cod", "bpy", "dtbpy", "phen")

_METAL_SYMBOL = re.compile(r"(Pd|Ni|Pt(?!Bu)|Rh|Ru(?!Phos))(2?)")
_ANY_METAL = re.compile(r"Pd|Ni|Pt|R[hu]|[ai]dium|ickel|atinum|odium|enium|IUM|ICKEL|INUM")
_ANION_SYMBOL = re.compile(r"\(?(Cl|Br|(?<=\()OAc)(?:(?<=OAc)\))?(2?)")
_METAL_NAME = re.compile(rf"(di)?({'|'.join(_METALS)})(0|o$|ii?(?!od))?")
_ANION_NAME = re.compile(r"(di)?(chlor|brom|acet(?=at))(?:ide|ate|ato|o)")
_DIMER = re.compile(r"\(((?:Pd|Rh|Ru).+)\)2")
_COUNTED = re.compile(r"\((.+)\)([2-4]?)|(.+?)([2-4]?)")


def _ligand(text: str) -> str | None:
    smiles = dictionary_smiles(text)
    is_phosphine = smiles and "P" in smiles and "=O" not in smiles and "Pd" not in smiles
    return smiles if is_phosphine or smiles in map(dictionary_smiles, _OTHER_LIGANDS) else None


def _complex(metal: str, metals: int, anion: str, anions: int, ligand: str, ligands: int) -> str:
    return ".".join([f"[{metal}]" + f"({anion})" * anions] * metals + [ligand] * ligands)


def _by_formula(formula: str) -> str | None:
    if (dimer := _DIMER.fullmatch(formula)) and (half := _by_formula(dimer[1])):
        return f"{half}.{half}"
    if not (metal := _METAL_SYMBOL.search(formula)):
        return None
    rest = formula.replace(metal[0], "", 1)
    if anion := _ANION_SYMBOL.search(rest):
        rest = rest.replace(anion[0].removeprefix("(") if anion[1] != "OAc" else anion[0], "", 1)
    if not (counted := _COUNTED.fullmatch(rest)) or not (ligand := _ligand(counted[1] or counted[3])):
        return None
    if rest.count("(") != rest.count(")"):
        return None
    count = int(counted[2] or counted[4] or 1)
    if not anion:
        return _complex(metal[1], int(metal[2] or 1), "", 0, ligand, count) if count > 1 else None
    return None if metal[2] else _complex(metal[1], 1, _ANIONS[anion[1]], int(anion[2] or 1), ligand, count)


def _by_name(key: str) -> str | None:
    if not (metal := _METAL_NAME.search(key)):
        return None
    symbol, usual_anions = _METALS[metal[2]]
    rest = key.replace(metal[0], "", 1)
    if anion := _ANION_NAME.search(rest):
        rest = rest.replace(anion[0], "", 1)
    # The whole first: the "bis" of bis(diphenylphosphino)ferrocene is the ligand's own.
    readings = [(rest, 1)] + [(rest.removeprefix(word), count) for word, count in _MULTIPLIERS.items()]
    ligand, count = next(((found, count) for text, count in readings if (found := _ligand(text))), (None, 0))
    if ligand is None:
        return None
    if anion:
        return (
            None if metal[1] else _complex(symbol, 1, _ANIONS[anion[2]], 2 if anion[1] else usual_anions, ligand, count)
        )
    is_metal_zero = count > 1 and not (metal[3] or "").startswith("i")
    return _complex(symbol, 2 if metal[1] else 1, "", 0, ligand, count) if is_metal_zero else None


def complex_smiles(text: str) -> str | None:
    if not _ANY_METAL.search(text):
        return None
    formula = compact_formula(text)
    return (formula and _by_formula(formula)) or _by_name(name_key(text).removeprefix("trans").removeprefix("cis"))
