"""Formulas to SMILES: salts by charge balance, everything else by valence."""

import re

from chemu.chemistry.condensed import GROUPS, METALS, condensed_smiles
from chemu.chemistry.tables import by_word, rewritten, rules

_MAX_LENGTH = 60
_MAX_BRACKETS = 6

_AMMONIUM = by_word({
    "NH4": "[NH4+]", "Me4N NMe4": "C[N+](C)(C)C", "Et4N NEt4": "CC[N+](CC)(CC)CC",
    "Bu4N nBu4N (nBu)4N NBu4": "CCCC[N+](CCCC)(CCCC)CCCC",
})  # fmt: skip
_ANIONS = by_word({
    "F": "[F-]", "Cl": "[Cl-]", "Br": "[Br-]", "I": "[I-]", "H": "[H-]", "O": "[O-2]", "S": "[S-2]",
    "OH": "[OH-]", "N3": "[N-]=[N+]=[N-]",
    "CO3": "[O-]C([O-])=O", "HCO3": "OC([O-])=O", "NO3": "[O-][N+]([O-])=O", "NO2": "[O-]N=O", "SCN": "[S-]C#N",
    "SO4": "[O-]S([O-])(=O)=O", "HSO4": "OS([O-])(=O)=O", "SO3": "[O-]S([O-])=O", "HSO3": "OS([O-])=O",
    "S2O3": "[O-]S([O-])(=O)=S", "S2O4": "[O-]S(=O)S([O-])=O", "S2O5": "[O-]S(=O)S([O-])(=O)=O",
    "S2O8": "[O-]S(=O)(=O)OOS([O-])(=O)=O", "PO4": "[O-]P([O-])([O-])=O", "HPO4": "OP([O-])([O-])=O",
    "H2PO4": "OP(O)([O-])=O", "ClO2": "[O-]Cl=O", "ClO3": "[O-]Cl(=O)=O", "ClO4": "[O-]Cl(=O)(=O)=O",
    "BrO3": "[O-]Br(=O)=O", "IO3": "[O-]I(=O)=O", "IO4": "[O-]I(=O)(=O)=O", "MnO4": "[O-][Mn](=O)(=O)=O",
    "CrO4": "[O-][Cr]([O-])(=O)=O", "Cr2O7": "[O-][Cr](=O)(=O)O[Cr]([O-])(=O)=O", "WO4": "[O-][W]([O-])(=O)=O",
    "BH4": "[BH4-]", "BF4": "F[B-](F)(F)F", "PF6": "F[P-](F)(F)(F)(F)F", "SbF6": "F[Sb-](F)(F)(F)(F)F",
    "OAc AcO CH3COO CH3CO2 O2CCH3 OCOCH3": "CC([O-])=O", "HCO2 HCOO": "[O-]C=O", "acac": "CC(=O)C=C(C)[O-]",
    "OTf TfO CF3SO3": "[O-]S(=O)(=O)C(F)(F)F", "TFA OCOCF3 CF3CO2 CF3COO": "[O-]C(=O)C(F)(F)F",
})  # fmt: skip
_HALIDES = ("F", "Cl", "Br", "I")


def _ion(kind: str, symbols: list[str]) -> str:
    return rf"\(?(?P<{kind}>{'|'.join(map(re.escape, symbols))})\)?(?P<{kind}s>[2-6]?)"


_CATION, _ANION = _ion("cation", [*METALS, *_AMMONIUM]), _ion("anion", list(_ANIONS))
_SALTS = (re.compile(_CATION + _ANION), re.compile(_ANION + _CATION))
_FORMULA = re.compile(r"[A-Za-z(][A-Za-z0-9()=]+")
# "II", "F2" and "IF" label compounds far more often than they are formulas.
_LABEL = re.compile(r"[A-Z]\d*|(?!K)[A-Z]{2}|[IVXLC]+")
# A word; Ac for acetate (EtAc, NaAc); a D that is part of an abbreviation; a borohydride with its count lost.
_MISLEADING = re.compile(r"[a-z]{5}|(?<![ONHS(])Ac$|(?<!TB)D(?![2-9]|(?<=OD)$)|^(?:Li|Na|K)B(?!H4|F4)[H(]")
_WORD = re.compile(r"(?<![a-z])(?!c?hloride|bromide|triflate)[a-z]{6}")
_GROUP = "|".join(GROUPS)
_NOTATION = rules(
    (rf"^({_GROUP})[ -][Cc]hloride$", r"\1Cl"),
    (rf"^({_GROUP})[ -]bromide$", r"\1Br"),
    (rf"^({_GROUP})[ -]triflate$", r"\1OTf"),
    (r"tert-?(?=Bu)", "t"),
    (r"sec-?(?=Bu)", "s"),
    (r"iso-?(?=Bu|Pr)", "i"),
    (r"OBu-?t$", "OtBu"),
    (r"OPr-?i(?=\))", "OiPr"),
    (r" |-(?!\d)", ""),
    (r"(?<=[A-Za-z])\((?:0|I{1,3}|IV)\)", ""),  # An oxidation state, not iodine: Cu(I)Br.
    (r"\[", "("),
    (r"\]", ")"),
    (r"(?<=[CSNP])0(?=\d)|(?<=Na)0(?=H)", "O"),  # A scanner's zero: K2C03.
)


def _salt_smiles(formula: str) -> str | None:
    match = _SALTS[0].fullmatch(formula) or _SALTS[1].fullmatch(formula)
    if not match or (match["anion"] in _HALIDES and match["cation"] in METALS):
        return None  # TiCl4 is no salt.
    anion, cations, anions = _ANIONS[match["anion"]], int(match["cations"] or 1), int(match["anions"] or 1)
    charge = anion.count("-]") + 2 * anion.count("-2]") - anion.count("+]")
    for valence in METALS.get(match["cation"], (1,)):
        if valence * cations == charge * anions:
            cation = _AMMONIUM.get(match["cation"], f"[{match['cation']}+{valence}]")
            return ".".join([cation] * cations + [anion] * anions)
    return None


def compact_formula(text: str) -> str | None:
    """The text without the gaps and hyphens of typesetting, if it could be a formula at all."""
    formula = rewritten(text, _NOTATION) if len(text) <= 2 * _MAX_LENGTH else ""
    fits = len(formula) <= _MAX_LENGTH and formula.count("(") <= _MAX_BRACKETS and not formula.islower()
    return formula if fits and _FORMULA.fullmatch(formula) else None


def formula_smiles(text: str) -> str | None:
    formula = None if _WORD.search(text) else compact_formula(text)
    if not formula or _MISLEADING.search(formula) or _LABEL.fullmatch(formula):
        return None
    return _salt_smiles(formula) or condensed_smiles(formula)
