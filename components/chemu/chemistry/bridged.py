"""Exo and endo on a bridged bicycle, which OPSIN ignores."""

from itertools import combinations

from rdkit import Chem

from chemu.chemistry.stereo import centres, ring_systems

_HYDROGEN = -1


def _bridges(molecule: Chem.Mol, system: set[int]) -> list[list[int]]:
    """The three paths between the bridgeheads, ends included, shortest first. Empty unless the system is a bicycle."""
    inside = {
        i: [n.GetIdx() for n in molecule.GetAtomWithIdx(i).GetNeighbors() if n.GetIdx() in system] for i in system
    }
    heads = [index for index in sorted(system) if len(inside[index]) > 2]
    if len(heads) != 2 or any(len(inside[head]) != 3 for head in heads):
        return []
    paths = [[heads[0], first] for first in inside[heads[0]]]
    for path in paths:
        while path[-1] not in heads:
            path.append(next(index for index in inside[path[-1]] if index != path[-2]))
    return sorted(paths, key=len)


def _point_up(atom: Chem.Atom, before: int, after: int, up: int) -> None:
    """Put the neighbour `up` above a ring that runs from `before` through the atom to `after`."""
    order = [bond.GetOtherAtomIdx(atom.GetIdx()) for bond in atom.GetBonds()] + [_HYDROGEN] * atom.GetTotalNumHs()
    wanted = [before, after, up, *(index for index in order if index not in (before, after, up))]
    swaps = sum(wanted.index(one) > wanted.index(other) for one, other in combinations(order, 2))
    atom.SetChiralTag(Chem.ChiralType.CHI_TETRAHEDRAL_CW if swaps % 2 else Chem.ChiralType.CHI_TETRAHEDRAL_CCW)


def with_exo_or_endo(molecule: Chem.Mol, word: str) -> tuple[Chem.Mol, set[int]]:
    """The molecule with the word applied, and the centres that it set.

    Exo is on the side of the shortest bridge. It is applied only where it can mean one atom alone: the single CH
    with a substituent on the longer bridges, in a skeleton whose centres the name leaves open.
    """
    found = []
    for system in ring_systems(molecule):
        bridges = _bridges(molecule, system)
        if bridges and 2 < len(bridges[0]) < len(bridges[1]) and not system & centres(molecule):
            ring = bridges[1] + bridges[2][-2:0:-1]
            atoms = (molecule.GetAtomWithIdx(index) for index in ring if index not in bridges[0])
            found += [(atom, ring, bridges[0]) for atom in atoms if atom.GetDegree() == 3 and atom.GetTotalNumHs() == 1]
    if len(found) != 1:
        return molecule, set()
    atom, ring, bridge = found[0]
    substituent = next(n.GetIdx() for n in atom.GetNeighbors() if n.GetIdx() not in ring)
    upward = {bridge[0]: bridge[1], bridge[-1]: bridge[-2], atom.GetIdx(): substituent if word == "exo" else _HYDROGEN}
    edited = Chem.Mol(molecule)
    if any(edited.GetAtomWithIdx(index).GetTotalDegree() != 4 for index in upward):
        return molecule, set()
    for index, up in upward.items():
        position = ring.index(index)
        _point_up(edited.GetAtomWithIdx(index), ring[position - 1], ring[(position + 1) % len(ring)], up)
    return edited, set(upward)
