import json
import random
import re
import textwrap

import pytest

AMIDE = """Example 12
N-Benzyl-4-bromobenzamide
4-Bromobenzoyl chloride (2.19 g, 10.0 mmol) was added at 0-5 °C to benzylamine (1.07 g, 10.0 mmol) and triethylamine \
(2.1 mL, 1.5 equiv) in dichloromethane (30 mL) under argon. The mixture was stirred at room temperature for 90 min. \
It was washed with water (3×50 mL), dried over magnesium sulfate and evaporated to give the title compound \
(2.61 g, 90%), m.p. 168-170 °C. MS m/z 290 (M+H)+."""


def outcomes(reaction):
    return {name: check.outcome for name, check in reaction.checks.items()}


def summary(doc):
    return [
        (r.label, r.smiles, [(c.smiles, [a.value for a in c.amounts], c.yield_percent) for c in r.inputs + r.products])
        for r in doc._.reactions
    ]


def test_a_whole_record(only):
    reaction = only(AMIDE)
    assert (reaction.label, reaction.status, reaction.span.text) == ("Example 12", "performed", AMIDE)
    assert {each.name: (each.role, [(a.value, a.unit) for a in each.amounts]) for each in reaction.inputs} == {
        "4-Bromobenzoyl chloride": ("reactant", [(2.19, "g"), (10, "mmol")]),
        "benzylamine": ("reactant", [(1.07, "g"), (10, "mmol")]),
        "triethylamine": ("reagent", [(2.1, "mL"), (1.5, "equiv")]),
        "dichloromethane": ("solvent", [(30, "mL")]),
        "water": ("workup", [(150, "mL")]),
        "magnesium sulfate": ("workup", []),
    }
    (product,) = reaction.products
    assert (product.name, product.refers_to) == ("title compound", "N-Benzyl-4-bromobenzamide")
    assert (product.amount("g"), product.yield_percent) == (2.61, 90)
    assert reaction.smiles == "O=C(Cl)c1ccc(Br)cc1.NCc1ccccc1>CCN(CC)CC.ClCCl>O=C(NCc1ccccc1)c1ccc(Br)cc1"
    assert set(outcomes(reaction).values()) == {"passed"}


def test_steps_have_conditions_and_no_melting_point(only):
    added, stirred, washed, *rest = only(AMIDE).steps
    assert (added.trigger, added.kind, washed.trigger, washed.kind) == ("added", "reaction", "washed", "workup")
    assert (added.temperature.value, added.temperature.upper, added.atmosphere.text) == (0, 5, "argon")
    assert (stirred.temperature.text, stirred.temperature.value, stirred.time.value) == ("room temperature", None, 1.5)
    assert [compound.name for compound in washed.compounds] == ["water"]
    assert not any(step.temperature for step in rest)


@pytest.mark.parametrize(
    ("old", "new", "failed"),
    [
        ("1.07 g", "1.70 g", "mass_moles"),
        ("90%", "60%", "yield"),
        ("m/z 290", "m/z 350", "mass_spectrum"),
        ("4-Bromobenzoyl chloride (2.19 g", "Benzoyl chloride (1.41 g", "elements"),
    ],
)
def test_each_check_notices_its_own_fault(only, old, new, failed):
    found = outcomes(only(AMIDE.replace(old, new)))
    assert [name for name, outcome in found.items() if outcome != "passed"] == [failed]
    assert found[failed] == "failed"


def test_without_a_structure_there_is_no_smiles_and_no_verdict(only):
    reaction = only("Compound 7 (1.0 g) was stirred in methanol (10 mL) to give compound 8 (0.8 g, 80%).")
    assert (reaction.smiles, reaction.key, reaction.products[0].yield_percent) == (None, None, 80)
    assert set(outcomes(reaction).values()) == {"unchecked"}


def test_the_key_ignores_solvents_and_spelling(only):
    other = AMIDE.replace("dichloromethane", "toluene").replace("to benzylamine", "to phenylmethanamine")
    third = AMIDE.replace("romobenz", "romo-2-methylbenz")
    assert only(AMIDE).key == only(other).key != only(third).key


def test_links_point_at_the_procedures(nlp):
    text = (
        f"{AMIDE}\nExample 13\nExample 12 was repeated with aniline (0.93 g) instead of benzylamine to give "
        "4-bromo-N-phenylbenzamide (2.3 g, 83%).\nExample 14\nThe product of Example 12 (1.0 g) and the product of "
        "Example 99 (1.0 g) were heated in toluene (10 mL) to give a white solid (1.1 g)."
    )
    first, second, third = nlp(text)._.reactions
    assert [(link.kind, link.target) for link in second.links] == [("analogy", (first.start, first.end))]
    assert [(link.label, link.target) for link in third.links] == [
        ("Example 12", (first.start, first.end)),
        ("Example 99", None),
    ]
    assert [each.smiles for each in third.with_role("reactant")] == [first.products[0].smiles, None]
    assert [each.name for each in second.inputs if not each.inherited] == ["aniline"]


def test_qualifiers_of_a_yield(only):
    text = (
        "Acetophenone (1.2 g) was reduced in THF to give crude (R)-1-phenylethanol (1.1 g, 90% over two steps, 97% ee)."
    )
    (product,) = only(text).products
    assert (product.yield_percent, product.yield_qualifiers, product.ee) == (90, ("crude", "over 2 steps"), 97)


def test_rows_that_name_no_compound_are_counted(nlp):
    doc = nlp(
        "Example 3\nThe appropriate phenol (1 mmol) was stirred with acetic anhydride (0.12 g) in pyridine (2 mL).\n"
        "Run\tR\tYield (%)\n1\t4-Cl\t91\n2\tOCH3\t85"
    )
    assert doc._.reactions == []
    assert [row.text for row in doc._.skipped_rows] == ["1\t4-Cl\t91", "2\tOCH3\t85"]


def test_references_in_a_circle_stay_unresolved(nlp):
    text = (
        "Example 1\nThe product of Example 2 (1 g) was heated in toluene (5 mL) to give compound 1 (0.9 g, 90%).\n"
        "Example 2\nCompound 1 (1 g) was heated in toluene (5 mL) to give the product of Example 1 (0.8 g, 80%)."
    )
    assert [reaction.products[0].smiles for reaction in nlp(text)._.reactions] == [None, None]


RETYPINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "wrapped": lambda text: "\n".join(textwrap.fill(line, 64) for line in text.split("\n")),
    "typeset": lambda text: text.replace("0-5", "0–5").replace("-", "\u2010").replace("°C", "℃"),
    "spaces": lambda text: re.sub(r"(?<=\d) ", "\u00a0", text).replace(". ", ".  "),
    "soft_hyphens": lambda text: text.replace("ylamine", "yl\u00adamine"),
}


@pytest.mark.parametrize("retype", RETYPINGS.values(), ids=RETYPINGS)
def test_typing_changes_nothing_and_offsets_point_into_the_text_as_given(nlp, retype):
    text = retype(AMIDE)
    doc = nlp(text)
    assert summary(doc) == summary(nlp(AMIDE))
    (reaction,) = doc._.reactions
    for compound in reaction.inputs + reaction.products:
        assert text[compound.start : compound.end] == compound.name == compound.span.text
        assert all(text[amount.start].isdigit() and text[amount.end - 1].isalpha() for amount in compound.amounts)
    assert text[slice(*reaction.products[0].yield_offsets)] == "90%"


def test_damaged_text_gives_plain_data_within_its_bounds(nlp):
    rng = random.Random(0)
    for _ in range(40):
        pieces = re.split(r"(\W)", f"{AMIDE}\nRun\tProduct\tYield\n1\tphenol\t91\n(a) from aniline")
        for _ in range(12):
            pieces[rng.randrange(len(pieces))] = rng.choice(
                ["", "(", ")", "\n", "\t", "; ", " 5 g ", "\u00ad", "½", "["]
            )
        text = "".join(pieces)
        for record in json.loads(json.dumps([reaction.to_dict() for reaction in nlp(text)._.reactions])):
            assert 0 <= record["start"] < record["end"] <= len(text)
            assert all(
                text[each["start"] : each["end"]] == each["name"] for each in record["inputs"] + record["products"]
            )
