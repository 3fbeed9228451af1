"""How alike a compound and a product are, by Morgan fingerprints."""

from functools import lru_cache
from typing import Any, NamedTuple

from chemu.chemistry.structure import Structure


class Similarity(NamedTuple):
    tanimoto: float
    """Features in both, as a share of those in either."""
    tversky: float
    """Features in both, as a share of the candidate's: how much of it is found in the product."""


@lru_cache(maxsize=1024)
def _fingerprint(structure: Structure) -> Any:
    """Unfolded, so that unrelated features never collide."""
    from rdkit import rdBase
    from rdkit.Chem import rdFingerprintGenerator

    with rdBase.BlockLogs():
        return rdFingerprintGenerator.GetMorganGenerator(radius=2).GetSparseFingerprint(structure.molecule)


def similarity(candidate: Structure, product: Structure) -> Similarity:
    """Both values lie between 0 and 1. Salts count with all their components; stereo is ignored."""
    from rdkit import DataStructs

    ours, theirs = _fingerprint(candidate), _fingerprint(product)
    return Similarity(DataStructs.TanimotoSimilarity(ours, theirs), DataStructs.TverskySimilarity(ours, theirs, 1, 0))
