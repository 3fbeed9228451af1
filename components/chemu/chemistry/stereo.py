"""Racemic and relative stereo, kept as RDKit's stereo groups until a Structure is made."""

from collections.abc import Iterable
from dataclasses import replace

from rdkit import Chem, rdBase

from chemu.chemistry.stereo_words import Mixture
from chemu.chemistry.structure import Source, Structure, parse_smiles

_GROUP_TYPES = {"racemic": Chem.StereoGroupType.STEREO_AND, "relative": Chem.StereoGroupType.STEREO_OR}
_UNSPECIFIED = Chem.ChiralType.CHI_UNSPECIFIED


def centres(molecule: Chem.Mol) -> set[int]:
    """Atoms whose tetrahedral configuration is specified."""
    atoms = map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
    return {atom.GetIdx() for atom in atoms if atom.GetChiralTag() != _UNSPECIFIED}


def can_have_a_centre(molecule: Chem.Mol) -> bool:
    return any(each.type == Chem.StereoType.Atom_Tetrahedral for each in Chem.FindPotentialStereo(Chem.Mol(molecule)))


def with_descriptor(molecule: Chem.Mol, descriptor: str) -> Chem.Mol:
    """Applies "R" or "S" to a molecule's only stereocentre. Any other word, or molecule, is left as it is."""
    found = Chem.FindMolChiralCenters(Chem.Mol(molecule), includeUnassigned=True, useLegacyImplementation=False)
    for tag in (Chem.ChiralType.CHI_TETRAHEDRAL_CW, Chem.ChiralType.CHI_TETRAHEDRAL_CCW) if len(found) == 1 else ():
        edited = Chem.Mol(molecule)
        edited.GetAtomWithIdx(found[0][0]).SetChiralTag(tag)
        if Chem.FindMolChiralCenters(edited, useLegacyImplementation=False) == [(found[0][0], descriptor)]:
            return edited
    return molecule


def _members(group: Chem.StereoGroup) -> set[int]:
    return {atom.GetIdx() for atom in group.GetAtoms()}


def _with_groups(molecule: Chem.Mol, groups: Iterable[tuple[Chem.StereoGroupType, set[int]]]) -> Chem.Mol:
    edited = Chem.RWMol(molecule)
    edited.SetStereoGroups([Chem.CreateStereoGroup(kind, edited, sorted(atoms), []) for kind, atoms in groups if atoms])
    return edited.GetMol()


def _groups(molecule: Chem.Mol) -> list[tuple[Chem.StereoGroupType, set[int]]]:
    found = molecule.GetStereoGroups()
    groups = ((found[index].GetGroupType(), _members(found[index])) for index in range(len(found)))
    return [group for group in groups if group[0] in _GROUP_TYPES.values()]


def grouped(molecule: Chem.Mol, mixture: Mixture, atoms: set[int] | None = None) -> Chem.Mol:
    """Mark the atoms, or all centres, as known only relative to each other."""
    atoms = centres(molecule) if atoms is None else atoms
    others = [(kind, members - atoms) for kind, members in _groups(molecule)]
    return _with_groups(molecule, [*others, (_GROUP_TYPES[mixture], atoms)])


def flattened(molecule: Chem.Mol, atoms: Iterable[int]) -> Chem.Mol:
    flat = _with_groups(molecule, [])
    for index in atoms:
        flat.GetAtomWithIdx(index).SetChiralTag(_UNSPECIFIED)
    return flat


def _has_mirror_symmetry(molecule: Chem.Mol, atoms: set[int]) -> bool:
    mirrored = Chem.Mol(molecule)
    for index in atoms:
        mirrored.GetAtomWithIdx(index).InvertChirality()
    with rdBase.BlockLogs():
        return bool(Chem.MolToInchi(mirrored) == Chem.MolToInchi(molecule))


def ring_systems(molecule: Chem.Mol) -> list[set[int]]:
    systems: list[set[int]] = []
    for ring in map(set, molecule.GetRingInfo().AtomRings()):
        joined = ring.union(*(system for system in systems if system & ring))
        systems = [system for system in systems if not system & ring] + [joined]
    return systems


def _handed(molecule: Chem.Mol, atoms: set[int]) -> set[int]:
    """Those of a group's atoms that would make one enantiomer: not a meso form's, nor a trans-1,4-cyclohexane's."""
    if _has_mirror_symmetry(molecule, atoms):
        return set()
    parts = (system & atoms for system in ring_systems(molecule))
    return atoms.difference(*(part for part in parts if part and _has_mirror_symmetry(molecule, part)))


def structure_of(molecule: Chem.Mol, source: Source, *, keep_relative: bool = True) -> Structure | None:
    if not len(molecule.GetStereoGroups()):
        structure = Structure.from_molecule(molecule, source)
        # Which atoms are stereocentres is settled when SMILES is read, and an edit may have changed it.
        return Structure.from_smiles(structure.smiles, source) if structure and "@" in structure.smiles else structure
    groups = [(kind, handed) for kind, atoms in _groups(molecule) if (handed := _handed(molecule, atoms))]
    flat = flattened(molecule, (index for _, atoms in groups for index in atoms))
    structure = Structure.from_smiles(Chem.MolToSmiles(flat), source)
    # One racemic centre has no relative configuration: the plain SMILES says all there is.
    says_more = any(len(atoms) > 1 or kind == _GROUP_TYPES["relative"] for kind, atoms in groups)
    if structure is None or not (says_more and keep_relative):
        return structure
    fields = Chem.CXSmilesFields.CX_ENHANCEDSTEREO
    return replace(
        structure, cxsmiles=Chem.MolToCXSmiles(_with_groups(molecule, groups), Chem.SmilesWriteParams(), fields)
    )


def molecule_of(structure: Structure) -> Chem.Mol:
    """The inverse of `structure_of`."""
    return (structure.cxsmiles and parse_smiles(structure.cxsmiles)) or structure.molecule
