import pytest
from rdkit import Chem

from chemu.chemistry.names import default_resolver

resolve = default_resolver().resolve


def stereoisomers(structure):
    """What the CXSMILES stands for, with one stereo group: the drawn form and its mirror image in that group."""
    molecule = Chem.MolFromSmiles(structure.cxsmiles)
    (group,) = molecule.GetStereoGroups()
    mirrored = Chem.Mol(molecule)
    for atom in group.GetAtoms():
        mirrored.GetAtomWithIdx(atom.GetIdx()).InvertChirality()
    return {Chem.MolToInchiKey(molecule), Chem.MolToInchiKey(mirrored)}


def keys(*names):
    return {resolve(name).inchi_key for name in names}


@pytest.mark.parametrize(
    ("template", "group"),
    [
        ("rac-(1R,2R)-{}", "&1"),
        ("(±)-trans-{}", "&1"),
        ("(+/−)-trans-{}", "&1"),
        ("(.+-.)-trans-{}", "&1"),
        ("racemic trans-{}", "&1"),
        ("dl-trans-{}", "&1"),
        ("trans-{}", "&1"),
        ("{} (trans isomer)", "&1"),
        ("(1R,2R)-{} (racemate)", "&1"),
        ("(1RS,2RS)-{}", "&1"),
        ("(1R,2R)- and (1S,2S)-{}", "&1"),
        ("(1R,2R)/(1S,2S)-{}", "&1"),
        ("rel-(1R,2R)-{}", "o1"),
        ("(1R*,2R*)-{}", "o1"),
        ("(−)-trans-{}", "o1"),
        ("(1S,2S)-{} (absolute configuration not determined)", "o1"),
    ],
)
def test_racemic_or_relative_stereo_is_never_one_enantiomer(template, group):
    structure = resolve(template.format("2-aminocyclopentanol"))
    assert structure.smiles == "NC1CCCC1O"
    assert f"|{group}:" in structure.cxsmiles
    assert stereoisomers(structure) == keys("(1R,2R)-2-aminocyclopentanol", "(1S,2S)-2-aminocyclopentanol")


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("DL-alanine", "CC(N)C(O)=O"),
        ("N-acetyl-D,L-valine", "CC(=O)NC(C(C)C)C(O)=O"),
        ("4-chlorophenylalanine", "NC(Cc1ccc(Cl)cc1)C(O)=O"),
        ("(RS)-butan-2-ol", "CCC(C)O"),
        ("(R,S)-butan-2-ol", "CCC(C)O"),
        ("(R)- and (S)-butan-2-ol", "CCC(C)O"),
        ("cis/trans-4-methylcyclohexanol", "CC1CCC(O)CC1"),
        ("(E/Z)-but-2-ene", "CC=CC"),
        ("(R)-butan-2-ol", "CC[C@@H](C)O"),
        ("(S)-(+)-butan-2-ol", "CC[C@H](C)O"),
        ("L-alanine", "C[C@H](N)C(O)=O"),
        ("(1R,2R)-trans-2-aminocyclopentanol", "N[C@@H]1CCC[C@H]1O"),
        ("cis-4-hydroxy-L-proline", "O[C@@H]1CN[C@@H](C1)C(O)=O"),
        ("trans-4-methylcyclohexanol", "C[C@H]1CC[C@H](O)CC1"),
        ("(1r,4r)-4-methylcyclohexanol", "C[C@H]1CC[C@H](O)CC1"),
        ("(1s,4s)-4-methylcyclohexanol", "C[C@H]1CC[C@@H](O)CC1"),
        ("cis-2,6-dimethylmorpholine", "C[C@H]1CNC[C@@H](C)O1"),
        ("rac-(2R,6S)-2,6-dimethylmorpholine", "C[C@H]1CNC[C@@H](C)O1"),
        ("trans-stilbene", "c1ccccc1/C=C/c1ccccc1"),
        ("rac-(E)-pent-3-en-2-ol", "C/C=C/C(C)O"),
        ("(RS)-2-chloro-N-(trans-4-methylcyclohexyl)propanamide", "C[C@H]1CC[C@H](NC(=O)C(C)Cl)CC1"),
    ],
)
def test_smiles_alone_says_all_that_the_name_does(name, smiles):
    structure = resolve(name)
    assert (structure.smiles, structure.cxsmiles) == (Chem.CanonSmiles(smiles), None)


def test_an_absolute_centre_stays_beside_a_relative_ring():
    structure = resolve("(2S)-2-chloro-N-(trans-2-hydroxycyclopentyl)propanamide")
    assert structure.smiles == resolve("(2S)-2-chloro-N-(2-hydroxycyclopentyl)propanamide").smiles
    name = "(2S)-2-chloro-N-[({})-2-hydroxycyclopentyl]propanamide"
    assert stereoisomers(structure) == keys(name.format("1R,2R"), name.format("1S,2S"))


def test_a_rac_of_unclear_reach_claims_no_relative_configuration():
    structure = resolve("(2S)-2-chloro-N-[rac-(1R,2R)-2-hydroxycyclopentyl]propanamide")
    assert "@" not in structure.smiles and structure.cxsmiles is None


def test_exo_and_endo_are_relative_on_a_chiral_bicycle():
    structure = resolve("endo-1,7,7-trimethylbicyclo[2.2.1]heptan-2-ol")
    borneol = "({})-1,7,7-trimethylbicyclo[2.2.1]heptan-2-ol"
    assert "@" not in structure.smiles
    assert stereoisomers(structure) == keys(borneol.format("1S,2R,4S"), borneol.format("1R,2S,4R"))
    assert not stereoisomers(resolve("exo-1,7,7-trimethylbicyclo[2.2.1]heptan-2-ol")) & stereoisomers(structure)


@pytest.mark.parametrize(("word", "label"), [("endo", "r"), ("exo", "s")])
def test_exo_and_endo_stay_in_the_smiles_of_an_achiral_bicycle(word, label):
    """Tropine is (1R,3r,5S), and pseudotropine (1R,3s,5S)."""
    structure = resolve(f"{word}-8-methyl-8-azabicyclo[3.2.1]octan-3-ol")
    labels = Chem.FindMolChiralCenters(Chem.Mol(structure.molecule), useLegacyImplementation=False)
    assert sorted(found for _, found in labels) == ["R", "S", label] and structure.cxsmiles is None


def test_as_racemate_keeps_the_relative_configuration():
    racemate = default_resolver().as_racemate(resolve("(1R,2R)-2-aminocyclopentanol"))
    assert racemate.smiles == "NC1CCCC1O"
    assert stereoisomers(racemate) == stereoisomers(resolve("trans-2-aminocyclopentanol"))
    for achiral in map(resolve, ("trans-4-methylcyclohexanol", "benzene")):
        assert default_resolver().as_racemate(achiral) == achiral


def test_a_salt_keeps_the_relative_configuration():
    salted = default_resolver().with_salt(resolve("trans-2-aminocyclopentanol"), "HCl salt")
    assert salted == resolve("trans-2-aminocyclopentanol hydrochloride")
    assert salted.smiles == "Cl.NC1CCCC1O"
    assert stereoisomers(salted) == keys("(1R,2R)-2-aminocyclopentanol.HCl", "(1S,2S)-2-aminocyclopentanol.HCl")
