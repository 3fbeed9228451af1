import re
from collections import Counter

from rdkit import Chem

from chemu.chemistry.dictionary import ambiguous_names, dictionary_smiles, entries, parents
from chemu.chemistry.names import default_resolver
from chemu.chemistry.opsin import shared_opsin

# Where OPSIN gives another structure without a warning, and why ours stands.
OPSIN_DIFFERS = {
    "one atom for a diatomic element": "nitrogen; oxygen; fluorine; chlorine; bromine; iodine",
    "another oxidation state than the reagent's": """platinum oxide; copper iodide; copper cyanide; samarium iodide;
        dirhodium tetraacetate""",
    "the substituent on carbon, where the reagent has it on N or O": """bromosuccinimide; chlorosuccinimide;
        iodosuccinimide; hydroxysuccinimide; bis(trimethylsilyl)acetamide; diethylphosphoryl cyanide;
        isopropylidene glycerol; ethyl malonyl chloride; methyl malonyl chloride; ethyl succinyl chloride;
        methyl succinyl chloride; dibenzoyl-L-tartaric acid; dibenzoyl-D-tartaric acid; di-p-toluoyl-L-tartaric acid;
        di-p-toluoyl-D-tartaric acid""",
    "the acyl groups on the carboxyls": "O,O'-dibenzoyl-L-tartaric acid; O,O'-dibenzoyl-D-tartaric acid",
    "no geometry for a natural product's double bond": "resveratrol",
    "a trivial name taken literally": """carbon bisulfide; potassium peroxymonosulfate; potassium monopersulfate;
        1,8-diazabicycloundec-7-ene; sodium boranate; ceric ammonium nitrate; ammonium cerium(IV) nitrate;
        cerium(IV) ammonium nitrate""",
    "the same compound drawn otherwise": """aluminum lithium hydride; manganese dioxide; manganese(IV) oxide;
        chromium trioxide; chromium(VI) oxide; 2-iodoxybenzoic acid; o-iodoxybenzoic acid; dicyanozinc;
        phenyliodine diacetate; vanadium pentoxide""",
    "one enantiomer of a racemic reagent": "dithiothreitol",
    "a radical": "sulfur monochloride",
}


def atoms_of_formula(formula):
    return Counter({symbol: int(count or 1) for symbol, count in re.findall(r"([A-Z][a-z]?)(\d*)", formula)})


def atoms_of_smiles(smiles):
    atoms = Chem.AddHs(Chem.MolFromSmiles(smiles)).GetAtoms()
    return Counter("D" if atom.GetIsotope() == 2 else atom.GetSymbol() for atom in atoms)


def inchi_key(smiles):
    molecule = Chem.MolFromSmiles(smiles)
    return Chem.MolToInchiKey(molecule) if molecule else None


def is_one_neutral_compound(parse):
    """Otherwise OPSIN has read the words apart, or found half an ester."""
    molecule = Chem.MolFromSmiles(parse.cxsmiles.split()[0]) if parse.cxsmiles and not parse.messages else None
    charges = [Chem.GetFormalCharge(part) for part in Chem.GetMolFrags(molecule, asMols=True)] if molecule else [1]
    return sum(charges) == 0 and (len(charges) == 1 or all(charges))


def test_every_structure_has_its_stated_formula():
    assert [entry for entry in entries() if atoms_of_smiles(entry.smiles) != atoms_of_formula(entry.formula)] == []


def test_every_parent_has_its_stated_formula():
    pairs = [(name, parent.formula) for parent in parents() for name in parent.names]
    found = default_resolver().resolve_all(name for name, _ in pairs)
    assert [
        name for (name, formula), ours in zip(pairs, found, strict=True) if not ours or ours.formula != formula
    ] == []


def test_every_structure_is_neutral():
    assert [entry for entry in entries() if Chem.GetFormalCharge(Chem.MolFromSmiles(entry.smiles))] == []


def test_no_name_is_shadowed_by_another_row():
    pairs = [(name, entry.smiles) for entry in entries() for name in entry.symbols + entry.names]
    assert [name for name, smiles in pairs if dictionary_smiles(name) != smiles] == []


def test_every_name_resolves_to_its_row():
    pairs = [(name, inchi_key(entry.smiles)) for entry in entries() for name in entry.symbols + entry.names]
    found = default_resolver().resolve_all(name for name, _ in pairs)
    assert [name for (name, key), ours in zip(pairs, found, strict=True) if not ours or ours.inchi_key != key] == []


def test_opsin_agrees_wherever_it_knows_a_name():
    pairs = [(name, inchi_key(entry.smiles)) for entry in entries() for name in entry.names]
    parses = shared_opsin().parse_all(name for name, _ in pairs)
    agrees = {
        name: inchi_key(parse.cxsmiles.split()[0]) == key
        for (name, key), parse in zip(pairs, parses, strict=True)
        if is_one_neutral_compound(parse)
    }
    assert len(agrees) > 400
    explained = {name.strip() for names in OPSIN_DIFFERS.values() for name in names.split(";")}
    assert {name for name in agrees if not agrees[name]} <= explained


def test_ambiguous_names_get_nothing():
    assert [name for name in ambiguous_names() if default_resolver().resolve(name)] == []
