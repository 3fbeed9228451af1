"""A chemical structure, and where it came from."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from rdkit.Chem import Mol

Source = Literal["dictionary", "formula", "opsin", "pubchem"]


@lru_cache(maxsize=2048)
def parse_smiles(smiles: str) -> "Mol | None":
    """The molecule is shared between callers: copy it before changing it."""
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(smiles)


@dataclass(frozen=True)
class Structure:
    """Plain data, safe to pickle. RDKit is loaded only when a derived value is read."""

    smiles: str
    """Canonical, with salt and water of crystallisation, and absolute stereo only where the name gives it."""
    cxsmiles: str | None
    """Set only for racemic and relative stereo, which `smiles` cannot hold."""
    source: Source

    @classmethod
    def from_smiles(cls, smiles: str, source: Source) -> "Structure | None":
        """None if RDKit refuses the SMILES, or if it has open ends, as a polymer or a radical name does."""
        molecule = parse_smiles(smiles)
        return cls.from_molecule(molecule, source) if molecule else None

    @classmethod
    def from_molecule(cls, molecule: "Mol", source: Source) -> "Structure | None":
        from rdkit import Chem

        smiles = Chem.MolToSmiles(molecule)
        return cls(smiles, None, source) if smiles and "*" not in smiles else None

    @property
    def molecule(self) -> "Mol":
        """RDKit's form of `smiles`. It is shared: copy it before changing it."""
        molecule = parse_smiles(self.smiles)
        if molecule is None:
            raise ValueError(f"{self.smiles!r} is not valid SMILES.")
        return molecule

    @cached_property
    def inchi_key(self) -> str:
        """Of `smiles`."""
        from rdkit import Chem, rdBase

        with rdBase.BlockLogs():
            return Chem.MolToInchiKey(self.molecule)

    @cached_property
    def formula(self) -> str:
        """In Hill order, over all components."""
        from rdkit.Chem.rdMolDescriptors import CalcMolFormula

        return CalcMolFormula(self.molecule)

    @cached_property
    def weight(self) -> float:
        """In g/mol, over all components."""
        from rdkit.Chem.rdMolDescriptors import _CalcMolWt

        return _CalcMolWt(self.molecule)

    @cached_property
    def exact_mass(self) -> float:
        """Monoisotopic, over all components."""
        from rdkit.Chem.rdMolDescriptors import CalcExactMolWt

        return CalcExactMolWt(self.molecule)
