"""Old, loose, misprinted and derived names, each against a systematic name of the compound."""

import pytest

from chemu.chemistry.names import Resolver, default_resolver

CEPHEM = "(6R)-7-amino-3-{}-8-oxo-5-thia-1-azabicyclo[4.2.0]oct-2-ene-2-carboxylic acid"
TYPOGRAPHY = {
    "2-›2-›(4-chlorophenyl)thio!ethoxy!aniline": "2-[2-[(4-chlorophenyl)thio]ethoxy]aniline",
    "4-(2-<benzoylamino>-ethyl)phenol": "N-[2-(4-hydroxyphenyl)ethyl]benzamide",
    "3-bromo-4--fluoroaniline*": "3-bromo-4-fluoroaniline",
    "2.6-dibromopyrazine": "2,6-dibromopyrazine",
    "1,1,1,-trichloropentane": "1,1,1-trichloropentane",
    "N(3-chlorophenyl)urea": "(3-chlorophenyl)urea",
    "benzyltrimethylammonium iodide": "N,N,N-trimethylbenzenemethanaminium iodide",
    "4,4'-oxybis(3-bromobenzaldehyde) 5": "4,4'-oxybis(3-bromobenzaldehyde)",
    "bis-acetoxymethyl ether": "oxybis(methylene) diacetate",
    "methyl β-naphthylacetate": "methyl 2-(naphthalen-2-yl)acetate",
    "[N-(α-carboxybenzyl)carbamoylmethoxy]benzene": "2-(2-phenoxyacetamido)-2-phenylacetic acid",
    "tert-butyl(2-(indol-1-yl)ethyl) carbamate": "tert-butyl N-[2-(indol-1-yl)ethyl]carbamate",
    "MOM Chloride": "chloro(methoxy)methane",
    "α,o-dibromotoluene": "1-bromo-2-(bromomethyl)benzene",
    "finely divided unreacted 2-naphthol": "naphthalen-2-ol",
    "H-Phe-N-Me-Gly-NH-NH2": "(2S)-2-amino-N-(2-hydrazinyl-2-oxoethyl)-N-methyl-3-phenylpropanamide",
}
MISPRINTED = {
    "4-bromobenzaldehvde": "4-bromobenzaldehyde",
    "2-ethylpiperdine hydrochloride": "2-ethylpiperidine hydrochloride",
    "5-methoxyindole-2-carbxylic acid": "5-methoxyindole-2-carboxylic acid",
    "α-methyl-4-chlorobenyl bromide": "1-(1-bromoethyl)-4-chlorobenzene",
    "tetrahydrofuaran": "oxolane",
    "butylarnine": "butan-1-amine",
    "4-[2-diethylamino)ethoxy]aniline": "4-[2-(diethylamino)ethoxy]aniline",
    "5-bromothiophen-2-yl)acetonitrile": "2-(5-bromothiophen-2-yl)acetonitrile",
    "3-(4-chlorophenyl-1H-pyrazole": "3-(4-chlorophenyl)-1H-pyrazole",
}
OLD = {
    "hexene-2": "hex-2-ene",
    "2-[pyridyl-(4)]ethanol": "2-(pyridin-4-yl)ethanol",
    "3,3'-dinitrodiphenyl sulfone": "bis(3-nitrophenyl) sulfone",
    "2-chloro-4'-nitrodiphenylamine": "2-chloro-N-(4-nitrophenyl)aniline",
    "oxime of 4-chlorobenzaldehyde": "4-chlorobenzaldehyde oxime",
    "monomethyl adipate": "6-methoxy-6-oxohexanoic acid",
    "m-anisoyl bromide": "3-methoxybenzoyl bromide",
    "phthalidyl acetate": "3-oxo-1H-2-benzofuran-1-yl acetate",
    "3-cis-hexenoic acid": "(3Z)-hex-3-enoic acid",
    "Δ5-androsten-3β-ol-17-one": "3β-hydroxyandrost-5-en-17-one",
    "19-nor-4-androstene-3,17-dione": "estr-4-ene-3,17-dione",
    "11α,17α-dihydroxypregn-4-ene-3,20-dione": "11α,17-dihydroxypregn-4-ene-3,20-dione",
    "7-amino-3-vinyl-Δ3-cephem-4-carboxylic acid": CEPHEM.format("vinyl"),
    "Nim -benzyl-L-histidine": "1-benzyl-L-histidine",
    "uracil-β-D-arabinofuranoside": "1-β-D-arabinofuranosyluracil",
    "3β-amino-4β-methylazetidin-2-one": "3-amino-4-methylazetidin-2-one",
    "(6'-bromo-2'-naphthyl)methanol": "(6-bromonaphthalen-2-yl)methanol",
}
IMPLIED = {
    "m-iodonitrobenzene": "1-iodo-3-nitrobenzene",
    "2-(2-methoxyethoxy)-5-methylbromobenzene": "2-bromo-1-(2-methoxyethoxy)-4-methylbenzene",
    "2-hydroxy-5-nitroacetophenone": "1-(2-hydroxy-5-nitrophenyl)ethanone",
    "ω-bromo-3-nitroacetophenone": "2-bromo-1-(3-nitrophenyl)ethanone",
    "4-bromo-2-nitroacetanilide": "N-(4-bromo-2-nitrophenyl)acetamide",
    "3-chlorophenylpiperazine": "1-(3-chlorophenyl)piperazine",
    "2-(4-ethylpiperazinyl)pyrimidine": "2-(4-ethylpiperazin-1-yl)pyrimidine",
    "3-(1-pyrazolylmethyl)aniline": "3-(pyrazol-1-ylmethyl)aniline",
    "4-[(6-chlorobenzothiazolyl)amino]phenol": "4-[(6-chlorobenzothiazol-2-yl)amino]phenol",
    "3-nitrofluorenone": "3-nitrofluoren-9-one",
    "4-chlorobenzoic acid phenylhydrazide": "4-chloro-N'-phenylbenzohydrazide",
}
DERIVED = {
    "6α-fluorotestosterone": "6α-fluoro-17β-hydroxyandrost-4-en-3-one",
    "testosterone propionate": "3-oxoandrost-4-en-17β-yl propanoate",
    "cortisone acetate": "21-acetoxy-17-hydroxypregn-4-ene-3,11,20-trione",
    "prednisolone 17-valerate": "11β,21-dihydroxy-17-pentanoyloxypregna-1,4-diene-3,20-dione",
    "estrone methyl ether": "3-methoxyestra-1,3,5(10)-trien-17-one",
    "tetrahydropyranyl ether of 3-bromo-1-propanol": "2-(3-bromopropoxy)oxane",
    "hydroquinone diacetate": "1,4-diacetoxybenzene",
    "N-(3-hydroxypropyl)phthalimide methanesulfonate": "3-phthalimidopropyl methanesulfonate",
    "naproxen ethyl ester": "ethyl (2S)-2-(6-methoxynaphthalen-2-yl)propanoate",
    "methyl lithocholate": "methyl 3α-hydroxy-5β-cholan-24-oate",
    "adipic acid monomethyl ester chloride": "methyl 6-chloro-6-oxohexanoate",
    "5-hydroxyhexanoic acid δ-lactone": "6-methyloxan-2-one",
    "lidocaine N-oxide": "2-(2,6-dimethylanilino)-N,N-diethyl-2-oxoethanamine oxide",
    "quinoline methiodide": "1-methylquinolinium iodide",
    "O-desmethylvenlafaxine": "desvenlafaxine",
    "N-desmethyl imipramine": "desipramine",
    "sodium diclofenac": "sodium [2-(2,6-dichloroanilino)phenyl]acetate",
    "(R)-ketoprofen": "(2R)-2-(3-benzoylphenyl)propanoic acid",
    "(-)-carvone": "2-methyl-5-(prop-1-en-2-yl)cyclohex-2-enone",
    "borane-triethylamine complex": "triethylamine borane",
}
NO_STRUCTURE = """
    4-phentylaniline; trifluoroperazine; benzylcarbinyl formate; 2-bromo-4-chloroacetophenone; estradiol acetate;
    chloramphenicol palmitate; ethyl glutarate; sodium ethanol; d-chloroform; (+)-quinine; 19-norprogesterone;
    4,5-dihydroprogesterone; 3-[4-(piperidinyl)phenyl]propanoic acid; papaverine methyl ester; O-desmethylpapaverine
"""


@pytest.mark.parametrize(("name", "systematic"), (TYPOGRAPHY | MISPRINTED | OLD | IMPLIED | DERIVED).items())
def test_name_means_what_the_systematic_one_does(name, systematic):
    ours, expected = default_resolver().resolve_all([name, systematic])
    assert ours and expected and ours.smiles == expected.smiles


@pytest.mark.parametrize("name", [name.strip() for name in NO_STRUCTURE.split(";")])
def test_a_name_with_two_readings_or_none_gets_no_structure(name):
    assert default_resolver().resolve(name) is None


def test_a_substituent_does_not_invert_its_parent():
    """The parent's 15S would be the other geometry beside two methyl groups."""
    assert default_resolver().resolve("16,16-dimethyl-PGE1").smiles.startswith("CCCCC(C)(C)C(O)/C=C/")


def test_rdkit_stays_silent(capfd):
    assert Resolver().resolve("uranium acetate").inchi_key
    assert capfd.readouterr().err == ""
