"""Amino acids and peptides in three-letter symbols: Boc-Gly-OH, H-Lys(Z)-OtBu, Fmoc-D-Ala-Pro-NH2."""

import re

from chemu.chemistry.condensed import GROUPS
from chemu.chemistry.structure import parse_smiles
from chemu.chemistry.tables import rewritten, rules

# "*" marks where a protecting group in brackets goes.
_SIDE_CHAINS = {
    "Ala": "C", "Val": "C(C)C", "Leu": "CC(C)C", "Ile": "[C@@H](C)CC", "Nle": "CCCC", "Phe": "Cc3ccccc3",
    "Nva": "CCC", "Abu": "CC", "Tle": "C(C)(C)C", "Cha": "CC3CCCCC3",
    "Phg": "c3ccccc3", "Met": "CCSC", "Ser": "CO*", "Thr": "[C@@H](C)O*", "Cys": "CS*", "Tyr": "Cc3ccc(cc3)O*",
    "Trp": "Cc3c4ccccc4n*c3", "Asp": "CC(=O)O*", "Glu": "CCC(=O)O*", "Asn": "CC(=O)N*", "Gln": "CCC(=O)N*",
    "Lys": "CCCCN*", "Orn": "CCCN*", "Arg": "CCCNC(=N)N*", "His": "Cc3ncn*c3",
}  # fmt: skip
_RESIDUES = {symbol: f"N[C@@H]({chain})C(=O)" for symbol, chain in _SIDE_CHAINS.items()} | {
    "Gly": "NCC(=O)",
    "Sar": "N(C)CC(=O)",
    "Aib": "NC(C)(C)C(=O)",
    "Pro": "N3CCC[C@H]3C(=O)",
    "Hyp": "N3C[C@H](O*)C[C@H]3C(=O)",
    "β-Ala": "NCCC(=O)",
}
_NITROPHENYL = "[O-][N+](=O)c1ccc*cc1"
_CAPS = GROUPS | {
    "Z": GROUPS["Cbz"], "H": "[H]*", "H2": "[H]*", "But": GROUPS["tBu"], "CH3": GROUPS["Me"], "CH2Ph": GROUPS["Bn"],
    "CH2CN": "N#CC*", "CH2CCl3": "ClC(Cl)(Cl)C*", "All": "C=CC*", "Pfp": "Fc1c(F)c(F)c(F)c(F)c1*",
    "Np": _NITROPHENYL, "SU": GROUPS["Su"], "NSu": GROUPS["Su"], "NH2": "N*", "allyl": "C=CC*",
    "NP": _NITROPHENYL,
}  # fmt: skip
_CAP = "|".join(_CAPS)
_SYMBOL = re.compile("|".join(_RESIDUES))
_NOTATION = rules(
    (" ", ""),
    ("t-Bu", "tBu"),
    (r"\(([DL])\)-", r"\1-"),
    (r"^(?:N-)?t-(?=Boc|BOC)", ""),
    (r"-NH-NH2$", "-NHNH2"),
    (r"-(?:N-Me-?|Me)(?=[A-Z][a-z]{2})", "-NMe-"),
    (r"^(?:trans-(?=Hyp))?(?=(?:[DL]-)?(?!Boc|Cbz|Tos|Trt|Piv|Bzl|All)[A-Z][a-z]{2}[-(])", "H-"),
)
_RESIDUE = rf"(NMe-)?(?:([DL])-)?({'|'.join(_RESIDUES)})(?:\(O?({_CAP})\))?-"
_PEPTIDE = re.compile(rf"(?:N-)?(?P<start>{_CAP})-(?P<residues>(?:{_RESIDUE})+)(?P<link>O|NH?)(?P<end>{_CAP})")


def peptide_smiles(text: str) -> str | None:
    """A symbol without D stands for the L form, as the IUPAC-IUB rules have it."""
    if not _SYMBOL.search(text) or not (match := _PEPTIDE.fullmatch(rewritten(text, _NOTATION))):
        return None
    caps: list[str] = []

    def capped(cap: str) -> str:
        """Returns the ring-closure number that joins the cap to the chain."""
        number = f"%({100 + len(caps)})"
        caps.append(_CAPS[cap].replace("*", number))
        return number

    chain = ""
    for methyl, hand, symbol, protection in re.findall(_RESIDUE, match["residues"]):
        residue = _RESIDUES[symbol]
        # Writers use D-Hyp for both the cis and the trans form.
        if (protection and "*" not in residue) or (hand, symbol) == ("D", "Hyp") or (methyl and "N3" in residue):
            return None
        if methyl:
            residue = f"N(C){residue[1:]}"
        if hand == "D":
            residue = re.sub("@@?", lambda mark: "@" * (3 - len(mark[0])), residue)
        chain += residue.replace("*", capped(protection or "H") if "*" in residue else "")
    smiles = ".".join([f"N{capped(match['start'])}{chain[1:]}{match['link'][0]}{capped(match['end'])}", *caps])
    return smiles if parse_smiles(smiles) else None
