"""Salts and adducts as molecules: metal salts as ions, amine salts as the amine beside its acid."""

from fractions import Fraction
from functools import reduce

from rdkit import Chem, rdBase

_MAX_HEADS = 3
_MAX_ADDENDS = 24
_smarts = Chem.MolFromSmarts

_STRONG_ACID = "[$([Cl,Br,I;H1]),$([OH][S,P,N,Cl]~[OD1]),$([OH]C=O)]"
# Most acidic first.
_ACIDIC_SITES = [
    _smarts(pattern)
    for pattern in (
        "[$([Cl,Br,I;H1]),$([OH]S(=O)=O),$([OH]C(=O)C(F)(F)F)]",
        _STRONG_ACID,
        "[$([nH]1nnnc1),$([nH]1nncn1),$([NH]([C,S]=O)[C,S]=O)]",
        "[SX2H]",
        "[$([OH]c),$([OH][#7]),$([OH]C=C)]",
        "[N;!H0;$(NS(=O)=O)]",
        "[CX4;!H0;$(C([$(C=O),$(C#N)])[$(C=O),$(C#N)])]",
        "[$([nH]),$([OH][CX4])]",
    )
]
_BASIC_SITE = _smarts("[$([#7;+0;!$(N#*);!$(N=O)]),$([PX3]),$([*+;!$([*+]~[*-])])]")
_TRULY_BASIC_SITE = _smarts("[$([N;+0;!$(N#*);!$(N=O);!$(N[C,S]=[O,S])]),$([nX2]),$([*+;!$([*+]~[*-])])]")
_ALCOHOL = _smarts("[OH][CX4]")
_ESTER_FORMING_ACID = _smarts("[OH][C,S](=O)[#6;!$(CF)]")
# A Grignard reagent's metal, which has a carbon, is left as it is.
_IONIC_BOND = _smarts("[Li,Na,K,Rb,Cs,Mg,Ca,Sr,Ba,Zn,Ag;+0;!$(*[#6;!$(C#N)])]-[#7,#8,#9,#16,#17,#35,#53,$(C#N)]")
_PROTONATED_AMINE = _smarts("[#7+;!H0;!H4;!$([#7+]~[*-])]")
_HALIDE = _smarts("[F,Cl,Br,I;-;D0]")


def _move_charge(atom: Chem.Atom, charge: int, hydrogens: int) -> None:
    atom.SetNumExplicitHs(atom.GetTotalNumHs() + hydrogens)
    atom.SetNoImplicit(True)
    atom.SetFormalCharge(atom.GetFormalCharge() + charge)
    atom.SetNumRadicalElectrons(0)
    atom.UpdatePropertyCache(strict=False)


def conventional(molecule: Chem.Mol) -> Chem.Mol:
    """One way of writing each salt, whichever reader it came from."""
    bonds = molecule.GetSubstructMatches(_IONIC_BOND)
    halides = molecule.GetSubstructMatches(_HALIDE)
    amines = molecule.GetSubstructMatches(_PROTONATED_AMINE) if halides else ()
    if not bonds and not amines:
        return molecule
    edited = Chem.RWMol(molecule)
    for metal, other in bonds:
        _move_charge(edited.GetAtomWithIdx(metal), 1, 0)
        _move_charge(edited.GetAtomWithIdx(other), -1, 0)
        edited.RemoveBond(metal, other)
    for (amine,), (halide,) in zip(amines, halides, strict=False):
        _move_charge(edited.GetAtomWithIdx(amine), -1, -1)
        _move_charge(edited.GetAtomWithIdx(halide), 1, 1)
    Chem.SanitizeMol(edited)
    return edited.GetMol()


def neutralised(molecule: Chem.Mol) -> Chem.Mol | None:
    """Takes the most acidic protons off until the cations are balanced."""
    edited = Chem.Mol(molecule)
    while Chem.GetFormalCharge(edited) > 0:
        site = next(filter(None, map(edited.GetSubstructMatch, _ACIDIC_SITES)), None)
        if site is None:
            return None
        _move_charge(edited.GetAtomWithIdx(site[0]), -1, -1)
    return edited


def can_form_salt(head: Chem.Mol, acid: Chem.Mol) -> bool:
    """An alcohol whose only nitrogen is an amide's is named with an organic acid as its ester."""
    may_be_ester = head.HasSubstructMatch(_ALCOHOL) and acid.HasSubstructMatch(_ESTER_FORMING_ACID)
    return bool(head.HasSubstructMatch(_TRULY_BASIC_SITE if may_be_ester else _BASIC_SITE))


def combined(head: Chem.Mol, addend: Chem.Mol, per_head: Fraction | None) -> Chem.Mol | None:
    """A fraction is written in whole molecules: a hemihydrate is two of the compound and one of water."""
    if per_head is None:
        acids = len(head.GetSubstructMatches(_smarts(_STRONG_ACID))) - Chem.GetFormalCharge(head)
        per_head = Fraction(1, 2) if Chem.GetFormalCharge(addend) == 2 and acids < 2 else Fraction(1)
    if per_head.denominator > _MAX_HEADS or not 0 < per_head.numerator <= _MAX_ADDENDS:
        # An analysis such as "0.3 H2O" describes a damp sample, not another compound.
        return head if Chem.MolToSmiles(addend) == "O" else None
    whole = reduce(Chem.CombineMols, [head] * per_head.denominator + [addend] * per_head.numerator)
    Chem.SanitizeMol(whole)
    return neutralised(whole)


def copies_in(molecule: Chem.Mol, addend: Chem.Mol) -> int:
    """How many components are the addend, as an acid or as its anion."""
    with rdBase.BlockLogs():
        skeletons = [Chem.MolToInchiKey(part)[:14] for part in (addend, *Chem.GetMolFrags(molecule, asMols=True))]
    return skeletons.count(skeletons[0]) - 1
