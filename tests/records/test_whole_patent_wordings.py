"""Wordings that whole patents have and tidy single paragraphs do not."""

import pytest

from chemu.records.synonyms import common_key

START = "Phenol (0.94 g, 10 mmol) and benzyl bromide (1.71 g, 10 mmol) in acetone (20 mL) were refluxed for 4 h. "
AMINE = "Benzaldehyde (1.06 g) and morpholine (0.87 g) in methanol were hydrogenated to give 4-benzylmorpholine "


@pytest.mark.parametrize(
    "text",
    [
        "Example 4\nCalf DNA (0.2 mg) was dissolved in 5 mL of water and stirred with a dye (0.1 mg) for 2 h to "
        "produce a DNA-dye complex.",
        "Example 5\nThe required amount of catalyst and ethanol (4.6 g, 0.1 mol) were stirred and heated at 90 °C.",
        f"Example 1\n{START}\nExamples 2, 3 and 4 were conducted by the procedure described for Example 1.",
    ],
)
def test_assays_and_remarks_give_no_record(nlp, text):
    assert not [each for each in nlp(text)._.reactions if each.label != "Example 1"]


def test_a_synthesis_that_mentions_an_assay_is_kept(only):
    reaction = only(START + "Evaporation gave benzyl phenyl ether (1.5 g, 82%), which was assayed in mice.")
    assert reaction.products[0].yield_percent == 82


@pytest.mark.parametrize(
    "ending",
    [
        "Evaporation gave needles of benzyl phenyl ether m.p. 38-39°.",
        "Evaporation gave the required benzyl phenyl ether starting material.",
        "Evaporation left a residue comprising benzyl phenyl ether.",
        "Recrystallisation gave a poor recovery of benzyl phenyl ether (0.2 g).",
        "Filtration gave an acetone solution of benzyl phenyl ether.",
        "On cooling, benzyl phenyl ether, m.p. 38-39° (ethanol) is obtained.",
        "Evaporation gave the title compound. Benzyl phenyl ether had the following NMR data: 5.05 (s, 2H).",
        "Base was added to generate phenoxide and the mixture was stirred to give benzyl phenyl ether.",
    ],
)
def test_the_product_is_the_name_and_nothing_else(only, ending):
    assert [each.name.lower() for each in only(START + ending).products] == ["benzyl phenyl ether"]


@pytest.mark.parametrize(
    "ending",
    [
        "The crude product was purified on silica with hexane as eluant (1.5 g, 82%).",
        "Evaporation gave an oil, which crystallised with ether (1.5 g; 82%).",
        "Evaporation gave 1.5 g (82%) of a viscose oil.",
        "Evaporation gave a solid. Yield: 1.5 g (82%). The reaction was repeated using phenol (9.4 g, 100 mmol) and "
        "benzyl bromide (17.1 g, 100 mmol). The yield was 13.8 g (75%).",
    ],
)
def test_the_result_goes_to_the_heading(only, ending):
    reaction = only(f"Example 1\nBenzyl phenyl ether\n{START}{ending}")
    (product,) = reaction.products
    assert (product.smiles, product.amount("g"), product.yield_percent) == ("c1ccc(COc2ccccc2)cc1", 1.5, 82)
    assert len(reaction.inputs[0].amounts) == 2


def test_a_class_noun_means_the_name_in_the_heading(only):
    text = "Example 1\nPreparation of the ketone\n1,2-Diphenylethane-1,2-dione\nBenzoin (2.1 g, 10 mmol) was heated "
    reaction = only(text + "with nitric acid (10 mL) for 1 h and filtered to give the dione (1.9 g).")
    assert reaction.products[0].smiles == "O=C(C(=O)c1ccccc1)c1ccccc1"


def test_a_name_heads_its_paragraph_after_a_general_method(nlp):
    text = (
        "General procedure\nThe appropriate phenol (1 mmol) and benzyl bromide (1 mmol) were heated in acetone.\n"
        "4-Aminobenzoic acid\nEthyl 4-aminobenzoate (1.65 g, 10 mmol) was heated with sodium hydroxide (0.8 g) in "
        "water (20 mL) for 2 h, acidified and filtered to give a solid (1.2 g, 88%)."
    )
    assert nlp(text)._.reactions[-1].products[0].smiles == "Nc1ccc(C(=O)O)cc1"


def test_a_derivative_of_a_code_name_is_not_its_last_word(only):
    text = "XY-1234 (40 mg) was stirred with N-hydroxysuccinimide (12 mg) in DMF to give XY-1234 succinimide (30 mg)."
    assert [(each.name, each.smiles) for each in only(text).products] == [("XY-1234 succinimide", None)]


def test_isomers_listed_by_fraction_are_two_products(only):
    text = (
        "Example 1\n4-Methylcyclohexanone (1.12 g, 10 mmol) and sodium borohydride (0.38 g) were stirred in ethanol "
        "(20 mL), and the residue was chromatographed.\nFraction A:\ncis-isomer (3a); yield 0.23 g (20%).\n"
        "Fraction B:\ntrans-isomer (3b); yield 0.80 g (70%)."
    )
    found = [(each.name, each.amount("g"), each.yield_percent) for each in only(text).products]
    assert found == [("cis-isomer", 0.23, 20), ("trans-isomer", 0.8, 70)]


@pytest.mark.parametrize(
    ("ending", "is_salt"),
    [
        ("(1.5 g, 85%). The hydrochloride, m.p. 243-245°, is precipitated from ether.", False),
        ("(1.5 g, 85%). A sample was converted to its hydrochloride, m.p. 243-245°.", False),
        ("as an oil. This was converted to its hydrochloride (1.8 g, 84%).", True),
    ],
)
def test_a_salt_counts_only_if_it_is_what_was_weighed(only, ending, is_salt):
    (product,) = only(AMINE + ending).products
    assert ("Cl" in product.smiles) == is_salt


def test_two_spellings_are_one_input(only):
    text = (
        "Phenol (0.94 g) and iodomethane (1.42 g) in CH3CN (20 mL) were stirred for 2 h. More methyl iodide (0.5 g) "
        "in acetonitrile (5 mL) was added, and the mixture was stirred to give anisole (0.9 g, 83%)."
    )
    found = [(each.smiles, [amount.value for amount in each.amounts]) for each in only(text).inputs]
    assert found == [("Oc1ccccc1", [0.94]), ("CI", [1.42, 0.5]), ("CC#N", [20, 5])]
    assert common_key("1-bromopropane") == common_key("propyl bromide") != common_key("2-bromopropane")


def test_roles_of_nucleophiles_initiators_baths_and_extraction_solvents(only, roles):
    text = (
        "Benzyl chloride (1.27 g, 10 mmol), sodium ethanethiolate (0.84 g, 10 mmol) and benzoyl peroxide (10 mg) in "
        "methanol (20 mL) were cooled in ice and stirred for 5 h. After evaporation the mixture is taken up in ethyl "
        "acetate, extracted with water and dried to give benzyl ethyl sulfide (1.3 g, 85%)."
    )
    assert roles(only(text)) == {
        "Benzyl chloride": "reactant",
        "sodium ethanethiolate": "reactant",
        "benzoyl peroxide": "reagent",
        "methanol": "solvent",
        "ethyl acetate": "workup",
        "water": "workup",
    }


def test_lithium_amide_made_in_the_flask(only):
    text = (
        "To diisopropylamine (1.1 g, 11 mmol) in THF (20 mL) was added n-butyllithium dropwise (11 mmol, 4.4 mL), then "
        "cyclohexanone (0.98 g, 10 mmol) and iodomethane (1.5 g) to give 2-methylcyclohexanone (0.8 g, 71%)."
    )
    amine, _, base, *_ = only(text).inputs
    assert (amine.role, base.amount("mmol")) == ("reagent", 11)


def test_what_replaces_a_catalyst_is_no_reactant(roles, nlp):
    text = (
        "Example 1\nPhenol (0.94 g, 10 mmol), acetic anhydride (1.1 g, 11 mmol) and 4-dimethylaminopyridine (12 mg, "
        "0.1 mmol) were stirred for 2 h to give phenyl acetate (1.3 g, 95%).\nExample 2\nThe procedure of Example 1 "
        "was repeated except that 4-dimethylaminopyridine was replaced by 15 mg (0.1 mmol) of "
        "4-(pyrrolidin-1-yl)pyridine to give phenyl acetate (1.2 g, 88%)."
    )
    assert roles(nlp(text)._.reactions[1])["4-(pyrrolidin-1-yl)pyridine"] == "reagent"


def test_a_complex_is_made_from_the_formulas_put_in(only, roles):
    text = (
        "Example 1. Synthesis of RuCl2(PPh3)[(MeSC2H4)2NH]\nRuCl2(PPh3)3 (0.96 g, 1.0 mmol) and (MeSC2H4)2NH "
        "(0.17 g, 1.0 mmol) were refluxed in toluene (10 mL) for 3 h and filtered to give a solid (0.48 g, 80%)."
    )
    assert roles(only(text))["(MeSC2H4)2NH"] == "reactant"


def test_reduced_to_the_title_compound_is_a_second_reaction(nlp):
    text = (
        "Example 1\n4-Methylaniline\nToluene (9.2 g) was treated with nitric acid (10 mL) to give 4-nitrotoluene "
        "(5.5 g). The above material was then reduced to the title compound."
    )
    made = [[each.smiles for each in reaction.products] for reaction in nlp(text)._.reactions]
    assert made == [["Cc1ccc([N+](=O)[O-])cc1"], ["Cc1ccc(N)cc1"]]


def test_what_follows_an_opening_aim_is_put_in(only):
    text = (
        "Example 1\nHexa-2,4-dienamide\nFor the preparation of the title compound, 1.3 g (10 mmol) of trans, "
        "trans-hexa-2,4-dienoyl chloride and NH4OH (5 mL) in THF (10 mL) are stirred for 2 h. C6H9NO; yield: 70%"
    )
    reaction = only(text)
    assert [(each.refers_to, each.yield_percent) for each in reaction.products] == [("Hexa-2,4-dienamide", 70)]
    assert (reaction.inputs[0].name, reaction.inputs[0].amount("g")) == ("trans, trans-hexa-2,4-dienoyl chloride", 1.3)
    assert reaction.inputs[1].smiles


def test_a_complex_is_weighed_with_all_its_ligands(only):
    text = START + "RuCl2(PPh3)3 (96 mg, 0.10 mmol) was added to give benzyl phenyl ether (1.5 g)."
    check = only(text).checks["mass_moles"]
    assert (check.outcome, check.detail) == ("passed", "mass and moles agree for 3")


def test_a_small_mass_after_the_crystallisation_solvent_is_the_products(only):
    text = f"Example 1\nBenzyl phenyl ether\n{START}The residue was crystallised from ethanol/water (620 mg)."
    reaction = only(text)
    assert reaction.products[0].amount("g") == 0.62
    assert [each.amount("g") for each in reaction.inputs if each.amount("g")] == [0.94, 1.71]


def test_a_portion_of_the_crude_product_is_not_the_starting_material(only):
    text = (
        "Ethyl benzoate in methanol (20 mL) was heated with sodium hydroxide (1 g) and evaporated to give 3 g of a "
        "gum. 0.5 g of the above gum was acidified and filtered to give benzoic acid (0.3 g)."
    )
    ester = only(text).inputs[0]
    assert (ester.name, ester.amounts) == ("Ethyl benzoate", ())


@pytest.mark.parametrize(
    ("sentence", "strengths"),
    [
        ("(R)-Butan-2-ol (98% ee) (0.7 g) was added.", {}),
        ("Hydrogen bromide in acetic acid (33%, 2 mL) was added.", {"Hydrogen bromide": [33]}),
        ("Tin(II) chloride (5 mL, 10% in 20% HCl) was added.", {"Tin(II) chloride": [10]}),
        ("The residue was eluted with a gradient of 5%-40% ether : pentane.", {}),
    ],
)
def test_a_percentage_is_only_the_strength_of_what_it_describes(only, sentence, strengths):
    reaction = only(f"{START}{sentence} Evaporation gave benzyl phenyl ether (1.5 g).")
    found = {each.name: [amount.value for amount in each.amounts if amount.unit == "%"] for each in reaction.inputs}
    assert {name: values for name, values in found.items() if values} == strengths


@pytest.mark.parametrize(
    "text",
    [
        "Example 9\nAdd 20 mL of reaction buffer, 1 mL of 5 mM ATP and 2 mL of 10 mM dithiothreitol, and stir.",
        "Example 9\nOn heating in toluene, ethanol and sodium ethoxide are converted by the catalyst, as shown in "
        "Scheme 4, and the mixture is then treated with acetone.",
    ],
)
def test_enzyme_tests_and_discussion_of_a_scheme_give_no_record(nlp, text):
    assert not nlp(text)._.reactions


@pytest.mark.parametrize(
    "ending",
    [
        "The mixture was filtered through paper and evaporated to give benzyl phenyl ether (1.5 g).",
        "The mixture was diluted with ice cold acetone and evaporated to give benzyl phenyl ether (1.5 g).",
        "Evaporation gave benzyl phenyl ether (1.5 g). 1H NMR showed that it was mixed with dibenzyl ether.",
        "Evaporation gave benzyl phenyl ether (1.5 g, 82%). An aliquot was stirred with acetic anhydride (1 mL) in "
        "pyridine (2 mL) and analysed by gas chromatography.",
    ],
)
def test_equipment_and_analysis_add_no_inputs(only, roles, ending):
    assert set(roles(only(START + ending))) == {"Phenol", "benzyl bromide", "acetone"}


@pytest.mark.parametrize(
    ("before", "name"),
    [("1H NMR (CDCl3): 3.5 (s, 2H)", "Benzyl phenyl ether"), ("The following were made in the same way:", None)],
)
def test_a_name_above_the_label_is_the_product_unless_it_ends_a_list(nlp, before, name):
    text = f"Example 1\n{AMINE}(1.5 g).\n{before}\nBenzyl phenyl ether\nExample 2\n{START}"
    (product,) = nlp(text + "Evaporation gave 1.5 g (82%) of an oil.")._.reactions[-1].products
    assert (product.refers_to, product.yield_percent) == (name, 82)


def test_a_source_cited_after_an_input_is_no_analogy(nlp):
    text = (
        f"Example 1\n{START}Evaporation gave colourless crystals (1.5 g, 82%).\nExample 2\n"
        "1.0 g of benzyl phenyl ether according to Example 1, 0.9 g of bromine and 10 ml of acetic acid were stirred "
        "for 2 h to give 1-(benzyloxy)-4-bromobenzene (1.2 g, 84%)."
    )
    reaction = nlp(text)._.reactions[-1]
    assert [(link.kind, link.label) for link in reaction.links] == [("input", "Example 1")]
    assert not any(each.inherited for each in reaction.inputs)


def test_a_share_that_touches_a_name_is_no_part_of_it(only, roles):
    reaction = only(START + "Chromatography with 1%MeOH in DCM gave benzyl phenyl ether (1.5 g, 82%).")
    assert roles(reaction)["MeOH"] == "workup"


def test_washing_between_two_additions_is_work_up(only, roles):
    text = (
        START + "The solution was washed with brine (10 mL). Bromine (1.6 g, 10 mmol) was added to give an oil (2 g)."
    )
    assert roles(only(text))["brine"] == "workup"


@pytest.mark.parametrize(
    ("ending", "name"),
    [
        ("A mass of 1.5 g of ampicillin sodium crystal form B was obtained.", "ampicillin sodium"),
        ("Evaporation gave benzyl phenyl ether, nD20 1.5394.", "benzyl phenyl ether"),
        ("From the filtrate was obtained an oil (1.1 g) of benzyl phenyl ether.", "benzyl phenyl ether"),
        ("Evaporation gave a solution of benzyl phenyl ether in toluene.", "benzyl phenyl ether"),
        ("Analysis showed that the oil, nD25 1.54, is pure benzyl phenyl ether.", "benzyl phenyl ether"),
    ],
)
def test_one_product_whatever_stands_beside_it(only, ending, name):
    assert [each.name for each in only(START + ending).products] == [name]


def test_a_second_crop_does_not_replace_the_first(only):
    text = START + "Cooling gave benzyl phenyl ether (1.5 g). A second crop (0.1 g) was obtained from the filtrate."
    assert only(text).products[0].amount("g") == 1.5


def test_a_label_is_no_time(only):
    text = "Compound 5h (1.0 g, 3 mmol) was stirred with acetic anhydride (2 mL) to give the title compound (0.9 g)."
    assert not any(step.time for step in only(text).steps)


def test_the_solvate_of_a_catalyst_is_no_solvent(only):
    text = (
        "Bromobenzene (1.6 g, 10 mmol), phenylboronic acid (1.2 g, 10 mmol) and Pd(dppf)Cl2 complexed with "
        "dichloromethane (82 mg, 0.1 mmol) were heated in dioxane (20 mL) to give biphenyl (1.4 g, 91%)."
    )
    amounts = {each.name: each.amount("mmol") for each in only(text).inputs}
    assert "dichloromethane" not in amounts
    assert 0.1 in amounts.values()


@pytest.mark.parametrize(
    ("use", "smiles"), [("in EDC (20 mL)", "ClCCCl"), ("with EDC (1.6 g, 10 mmol)", "CCN=C=NCCCN(C)C")]
)
def test_edc_is_told_apart_by_its_use(only, use, smiles):
    reaction = only(f"Benzoic acid (1.2 g) and aniline (0.9 g) were stirred {use} to give benzanilide (1.8 g).")
    assert next(each.smiles for each in reaction.inputs if each.name == "EDC") == smiles


@pytest.mark.parametrize(
    "middle",
    [
        "The lithium salt of the nitrile precipitated. Iodomethane (1.4 g, 10 mmol) was added. ",
        "Evaporation left the sodium salt, which was dissolved in water and acidified. ",
    ],
)
def test_a_salt_on_the_way_is_not_the_products(only, middle):
    (product,) = only(START + middle + "Evaporation gave benzyl phenyl ether (1.5 g).").products
    assert "." not in product.smiles


def test_a_salt_made_only_to_characterise_the_base_is_not_the_product(only):
    (product,) = only(AMINE + "(1.5 g), characterised as the hydrochloride (0.2 g).").products
    assert ("." in product.smiles, product.amount("g")) == (False, 1.5)


def test_a_later_use_is_no_reaction(only, roles):
    text = (
        "Example 2\nThis example describes benzyl phenyl ether, which was used instead of anisole to prepare "
        f"compound 9.\n{START}Evaporation gave benzyl phenyl ether (1.5 g, 82%)."
    )
    assert "anisole" not in roles(only(text))


def test_volumes_of_a_mixture_go_to_its_solvents_in_order(only):
    text = "Methyl benzoate (1.4 g) and KF (0.6 g, 10 mmol) in THF/water (5 mL/1 mL) gave benzoic acid (1.1 g, 90%)."
    amounts = {each.name: each.amounts[0].value for each in only(text).inputs}
    assert amounts == {"Methyl benzoate": 1.4, "KF": 0.6, "THF": 5, "water": 1}


def test_a_class_with_a_number_lends_no_structure(nlp):
    text = (
        "Example 1\nThe morpholine compound (1) (1.0 g) and phenol (0.9 g) were heated to give an oil (1.2 g).\n"
        "Example 2\nCompound 1 (1.0 g) was heated with aniline (0.9 g) to give an oil (1.1 g)."
    )
    assert nlp(text)._.reactions[-1].inputs[0].smiles is None


def test_a_step_is_found_within_the_example_that_locates_it(nlp):
    text = (
        f"Example 1\nScheme 1 below shows the route.\nStep 1\n{START}Evaporation gave benzyl phenyl ether (1.5 g).\n"
        "Example 2\nAs in Step 1 of Example 1, but with 4-bromophenol (1.7 g) instead of phenol, "
        "1-(benzyloxy)-4-bromobenzene (2.1 g) was obtained."
    )
    first, second = nlp(text)._.reactions
    assert first.label == "Example 1, Step 1"
    assert "benzyl bromide" in [each.name for each in second.inputs if each.inherited]
