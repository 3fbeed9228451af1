"""Each amount, condition and role goes to the compound or step that the text means."""

import pytest

START = "Phenol (0.94 g, 10 mmol) and benzyl bromide (1.71 g, 10 mmol) "
END = " Evaporation gave benzyl phenyl ether (1.5 g, 82%)."
RUN = START + "in acetone (20 mL) were refluxed for 4 h."


@pytest.mark.parametrize(
    ("medium", "volumes"),
    [
        ("THF/water (3:1, 20 mL)", [15, 5]),
        ("20 mL of a 3:1 mixture of THF and water", [15, 5]),
        ("THF:water (3:1,4 mL)", [3, 1]),
        ("THF/water (12/2 mL)", [12, 2]),
        ("THF/water (20 mL)", [None, None]),
    ],
)
def test_the_volume_of_a_mixture(only, medium, volumes):
    found = {each.name: each.amount("mL") for each in only(f"{START}were stirred in {medium}.{END}").inputs}
    assert [found["THF"], found["water"]] == volumes


@pytest.mark.parametrize(
    ("text", "name", "grams"),
    [
        ("Phenol 0.94 g (10 mmol), acetone 20 mL and benzyl bromide 1.71 g were refluxed.", "Phenol", 0.94),
        (f"{RUN} Potassium iodide was added (0.17 g, 1 mmol) and heating was resumed.", "Potassium iodide", 0.17),
    ],
)
def test_an_amount_after_its_name(only, text, name, grams):
    assert {each.name: each.amount("g") for each in only(text + END).inputs}[name] == grams


@pytest.mark.parametrize(
    ("name", "amounts", "role"),
    [
        ("bismuth (III) trifluoromethane sulfonate", "0.33 g, 0.5 mmol", "reagent"),
        ("N-methyl morpholine", "1.1 mL, 10 mmol", "reagent"),
        ("18-crown-6", "0.26 g, 1 mmol", "reagent"),
        ("2,2'-methylenebis(4-phenyloxazoline)", "15 mg, 0.05 mmol", "reagent"),
        ("formic acid", "2 drops", "reagent"),
        ("MeI", "1.42 g, 10 mmol", "reactant"),
        ("methyl iodide", "5 mL", "reactant"),
        ("TBSCl", "1.5 g, 10 mmol", "reactant"),
        ("Boc--L--Proline methyl ester", "2.29 g, 10 mmol", "reactant"),
    ],
)
def test_roles(only, roles, name, amounts, role):
    text = f"{START}in acetone (20 mL) were treated with {name} ({amounts}) and refluxed for 4 h.{END}"
    assert roles(only(text))[name] == role


def test_a_complex_is_made_from_a_complex(only, roles):
    text = (
        "Example 1. Synthesis of RhCl(CO)(PMe2Ph)2\nRhCl(CO)(PPh3)2 (0.69 g, 1.0 mmol) and dimethylphenylphosphine "
        "(0.28 g, 2.0 mmol) were heated in toluene (10 mL). The product was filtered off. Yield: 0.35 g (80%)."
    )
    assert roles(only(text))["RhCl(CO)(PPh3)2"] == "reactant"


@pytest.mark.parametrize(
    "text",
    [
        f"To 100 mL of eggplant-shaped flask, {RUN}{END}",
        f"A glass tube was charged with {START}in acetone (20 mL) and heated.{END}",
        f"{START}in acetone (20 mL) were stirred in a water/ice bath under dinitrogen.{END}",
        f"{START}in acetone (20 mL) were heated at a pressure of 3 kg/cm2 for 4 h.{END}",
        f"{RUN}{END} EI-MS m/z 184.",
    ],
)
def test_apparatus_and_methods_are_no_inputs(only, roles, text):
    assert list(roles(only(text))) == ["Phenol", "benzyl bromide", "acetone"]


def test_ice_water_is_one_thing(only):
    reaction = only(f"{RUN} The mixture was poured into 50 mL of ice water.{END}")
    assert [(each.smiles, each.amount("mL")) for each in reaction.with_role("workup")] == [("O", 50)]


@pytest.mark.parametrize(
    ("name", "smiles"),
    [("Aniline 14", None), ("Fmoc-protected leucine", None), ("4-Bromobenzylamine mono HCl salt", "Cl.NCc1ccc(Br)cc1")],
)
def test_words_beside_a_name_can_change_its_structure(only, name, smiles):
    text = f"{name} (0.50 g, 2.2 mmol) was stirred with acetic anhydride (2 mL) to give the amide (0.45 g, 80%)."
    assert only(text).inputs[0].smiles == smiles


@pytest.mark.parametrize(
    ("ending", "name"),
    [
        ("gave 2-phenylpyrido[2,3-g]quinoline (1.5 g)", "2-phenylpyrido[2,3-g]quinoline"),
        ("gave 1.5 g of benzene, 1-(phenoxymethyl)-, m.p. 39 °C", "benzene, 1-(phenoxymethyl)"),
        ("gave 1.5 g of acetic acid 2-[4-(4-tert -butylphenoxy)phenyl]-ethyl ester", None),
        ("gave benzyl phenyl ether, Compound 9 as a solid (1.5 g)", "benzyl phenyl ether"),
        ("gave benzyl phenyl ether (1.5 g).\nCompounds 10-14 were prepared by this route", "benzyl phenyl ether"),
    ],
)
def test_one_product_with_its_whole_name(only, ending, name):
    (product,) = only(f"{RUN} Evaporation {ending}.").products
    assert (product.name, product.amount("g")) == (name or ending.removeprefix("gave 1.5 g of "), 1.5)


def test_the_desired_member_of_a_family_is_the_heading(only):
    text = (
        "Example 1\nN-Benzylacetamide\nBenzylamine (1.07 g) and acetic anhydride (1.1 g) were stirred in ether "
        "(10 mL) to give 1.3 g of the desired acetamide."
    )
    assert [each.smiles for each in only(text).products] == ["CC(=O)NCc1ccccc1"]


def test_a_name_above_its_yield_counts_before_a_general_heading(only):
    text = f"Example 2\nGeneral synthesis of substituted phenyl ethers\n{RUN}\nBenzyl phenyl ether\nYield was 82%."
    assert [(each.name, each.yield_percent) for each in only(text).products] == [("Benzyl phenyl ether", 82)]


def test_the_counter_ion_in_a_heading_is_not_the_product(only):
    text = (
        "Step 3: Synthesis of the Triethylamine (TEA) Salt of Compound 6\nCompound 5 (0.50 g, 1.4 mmol) was stirred "
        "with POCl3 (0.29 g, 1.9 mmol) in THF (7 mL) to give compound 6 (83 mg, 12%)."
    )
    assert [(each.smiles, each.yield_percent) for each in only(text).products] == [(None, 12)]


def test_a_heading_does_not_make_a_product_of_an_input(only):
    text = (
        "Example 3. Hydrogenation of Methyl Hexanoate\nSodium methoxide (54 mg, 1 mmol) was stirred in THF (5 mL), "
        "then methyl hexanoate (2.6 g, 20 mmol) was added and the mixture was heated under hydrogen."
    )
    assert not only(text).products


@pytest.mark.parametrize(
    ("result", "field", "wanted"),
    [
        ("(1.5 g, yield: 82% LC-MS: 95.1%)", "yield_percent", 82),
        ("(1.5 g, crude)", "yield_qualifiers", ("crude",)),
        ("(1.5 g). The cis form had 40% ee and the trans form 75% ee", "ee", None),
        ("(1.5 g, 75% ee). Recrystallisation raised this to 99% ee", "ee", 99),
    ],
)
def test_what_is_said_of_the_product(only, result, field, wanted):
    (product,) = only(f"{RUN} Evaporation gave benzyl phenyl ether {result}.").products
    assert getattr(product, field) == wanted


@pytest.mark.parametrize(("data", "peaks"), [("M/z: 185.1.", [185.1]), ("MS m/z 184 (M+, 62.5), 91 (100).", [184, 91])])
def test_peaks(only, data, peaks):
    assert [each.value for each in only(f"{RUN}{END} {data}").peaks] == peaks


@pytest.mark.parametrize(
    ("sequel", "wanted"),
    [
        ("were mixed at 0 °C. After 3 h, the mixture was poured into water.", [("mixed", 0, None), ("After", None, 3)]),
        ("were stirred at 0 °C for 1 h, then at 50 °C for 3 h.", [("stirred", 0, 1), ("then", 50, 3)]),
    ],
)
def test_a_step_without_a_verb_keeps_its_conditions(only, sequel, wanted):
    steps = [each for each in only(START + sequel + END).steps if each.time or each.temperature]
    found = [(each.trigger, *(part and part.value for part in (each.temperature, each.time))) for each in steps]
    assert found == wanted
    assert {each.kind for each in steps} == {"reaction"}


def test_cooling_before_a_reagent_is_no_work_up(only):
    text = (
        "Benzaldehyde (1.06 g, 10 mmol) and aniline (0.93 g, 10 mmol) in methanol (20 mL) were refluxed for 3 h. The "
        "mixture was cooled to room temperature before sodium borohydride (0.38 g, 10 mmol) was added. Extraction "
        "gave N-benzylaniline (1.6 g, 87%)."
    )
    assert {each.trigger: each.kind for each in only(text).steps}["cooled"] == "reaction"


@pytest.mark.parametrize(("amounts", "volume"), [("(1.08 g, 10 mmol)", 20), ("(10.8 g, 100 mmol)", None), ("", None)])
def test_amounts_are_inherited_only_on_the_same_scale(nlp, amounts, volume):
    text = (
        f"Example 1\n{RUN}{END}\nExample 2\nExample 1 was repeated, except that p-cresol {amounts} was used instead "
        "of phenol, to give benzyl 4-methylphenyl ether (85%)."
    )
    assert [each.amount("mL") for each in nlp(text)._.reactions[1].with_role("solvent")] == [volume]


def test_a_compound_heading_stays_inside_its_example(roles, nlp):
    text = (
        f"Example 1\nCompound (1): Benzyl phenyl ether\nStep 1\n{RUN}{END}\nExample 2\nAs in the preparation of "
        "Compound (1) in Step 1 in Example 1, p-cresol and benzyl bromide gave benzyl 4-methylphenyl ether (85%)."
    )
    first, second = nlp(text)._.reactions
    assert first.label == "Example 1, Compound (1), Step 1"
    assert roles(second)["acetone"] == "solvent"


def test_a_later_run_is_not_called_by_a_general_procedure(only):
    general = "General Procedure C\nThe amine (1 mmol) and acetic anhydride (1.2 mmol) were stirred in ether (5 mL)."
    assert only(f"{general}\nBenzyl phenyl ether\n{RUN}{END}").label is None


@pytest.mark.parametrize(
    "text",
    [
        "Example 4\nPreparation of Triethylamine and Sodium Salts of Compound 3\nScheme 2 below provides a route to "
        f"the salts of compound 3.\nStep 1\n{RUN}{END}",
        f"{RUN}{END}\nCompounds 4 and 5 are useful starting points. They provide a BINOL moiety.",
        f"Example 1\n4-Phenoxybenzoic acid\n{RUN} Evaporation gave the methyl ester of the title compound. Sodium "
        "hydroxide (0.8 g, 20 mmol) was added and the mixture was heated to give the title compound (1.5 g).",
    ],
)
def test_a_heading_a_remark_or_a_forerunner_makes_no_second_record(only, text):
    assert [each.amount("g") for each in only(text).products] == [1.5]


@pytest.mark.parametrize(("number", "smiles"), [("9", "Nc1ccc(Br)cc1"), ("4", None)])
def test_a_numbered_heading_names_only_the_product_with_its_number(only, number, smiles):
    reaction = only(
        "Example 3: 4-Bromoaniline (9)\nHydrochloric acid (4 mL, 16 mmol) was added to compound 2 (0.5 g, 2 mmol) "
        f"in dioxane. The mixture was stirred for 1 h and evaporated to give 0.3 g of compound {number} as a solid.",
    )
    assert [product.smiles for product in reaction.products] == [smiles]


def test_the_yield_of_a_reaction_that_is_only_recalled_is_not_the_products(only):
    reaction = only(
        "Ester 3a was transformed to 4 in 58% yield by hydrolysis. "
        "Treatment of aniline (1 g) with acetyl chloride (1 g) in THF gave acetanilide.",
    )
    assert [(product.name, product.yield_percent) for product in reaction.products] == [("acetanilide", None)]
