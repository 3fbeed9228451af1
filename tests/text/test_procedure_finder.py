import random
import re
import textwrap

import pytest

from chemu.text.procedure_finder import find_procedures

ESTER = (
    "Benzoic acid (2.44 g, 20 mmol) and sulfuric acid (0.5 mL) were refluxed in ethanol (30 mL) for 6 h. The solvent "
    "was evaporated and the residue was distilled to give ethyl benzoate (2.6 g, 87%)."
)
AMIDE = (
    "To a solution of 4-fluoroaniline (1.11 g, 10 mmol) in dichloromethane (20 mL) was added propionyl chloride "
    "(1.0 g, 11 mmol). The mixture was stirred for 2 h, washed with water and dried to give a solid (1.5 g, 90%)."
)
NMR = "1H NMR (400 MHz, CDCl3) δ 8.05 (d, 2H), 7.55 (t, 1H), 7.44 (t, 2H), 4.38 (q, 2H), 1.39 (t, 3H)."
ASSAY = "Cells were seeded in plates, 10 µL of each compound was added, and the plates were incubated for 2 h at 37 °C."
TABLETS = "The active ingredient (50 g), lactose (120 g) and starch (30 g) are mixed, dried and pressed into tablets."
GENERAL = (
    "Compounds of formula (I) may be prepared by reacting an amine of formula (II) with an acid chloride, preferably "
    "0.9 to 2 moles per mole of amine, in a suitable solvent such as toluene."
)
CLAIM = "1. A process comprising heating benzoic acid (1 mol) with ethanol (5 mol) at reflux and distilling the ester."
NAMES = "2-Chloro-N-phenylacetamide;\n2-Bromo-N-phenylacetamide;\nN-(4-Methylphenyl)propanamide."

# Each case is the procedures that its text consists of.
KINDS = {
    "steps under a parent": [
        f"Example 1\nN-Ethylbenzamide\nStep 1: Ethyl benzoate\n{ESTER}\n{NMR}",
        f"Step 2\n{AMIDE}\nm.p. 70-71 °C.",
    ],
    "lettered steps": [f"EXAMPLE II\n(a) {ESTER}", f"(b) {AMIDE}"],
    "no headings": [f"{ESTER}\n{NMR}", AMIDE],
    "names as headings": [f"Ethyl benzoate\n{ESTER}", f"N-(4-Fluorophenyl)propanamide\n{AMIDE}"],
    "several paragraphs": [
        "Example 3\nMagnesium (2.4 g) was covered with ether (20 mL), and bromobenzene (15.7 g) was added dropwise.\n"
        "In a separate flask, acetone (5.8 g) was dissolved in ether (30 mL) and cooled to 0 °C.\n"
        "The two solutions were combined and left overnight.\nWork-up\n"
        "The mixture was poured into water (50 mL) and extracted with ether (2 x 30 mL).\n"
        f"This gave 9.5 g (70% of theory) of 2-phenylpropan-2-ol.\nAnalytical data\n{NMR}\nRf: 0.4",
        f"Example 4\n{AMIDE}",
    ],
    "numbered operations": [
        "Example 5\n1. Charge toluene (2 L) and phenol (94 g) to the reactor.\n"
        "2. Add acetic anhydride (110 g) and heat at reflux for 3 h.\n"
        "3. Wash with water (1 L) and distil to give phenyl acetate (120 g).",
        f"Example 6\n{AMIDE}",
    ],
    "an introduction and a figure": [
        f"Example 7\nThe title compound was made by the route below.\n##STR12##\nStep A\n{ESTER}",
        f"Step B\n{AMIDE}",
    ],
    "analogies": [
        f"Example 1\n{AMIDE}",
        "Example 2\nExample 1 was repeated with 4-chloroaniline in place of 4-fluoroaniline.",
        "Example 3\nN-Phenylpropanamide\nPrepared from aniline and propionyl chloride.",
        "Example 4\nN-Benzylpropanamide\nThe title compound is obtained analogously to Example 1.",
        "Example 5\nN-Butylpropanamide\nFrom butylamine, according to Example 1. MS m/z 130 (M+H)+.",
    ],
    "a general procedure and its runs": [
        "General Procedure C\nThe appropriate phenol (2 mmol) and iodomethane (3 mmol) were stirred in acetone (5 mL), "
        "and the mixture was filtered and evaporated.",
        "The following ethers were prepared in this way:\n4-Bromoanisole: yield 0.33 g (88%).",
        "4-Nitroanisole: yield 0.28 g (91%), m.p. 52-54 °C.",
    ],
    "a table of runs": [
        f"Example 8\n{AMIDE}\nOther amines gave the results in Table 1.\nTable 1\nAmine\tYield\naniline\t81\n"
        "morpholine\t77",
        f"Example 9\n{ESTER}",
    ],
    "a table with a lead-in": [
        f"Example 8\n{AMIDE}",
        "The following compounds were made likewise:\nEx.\tName\tMS\tIC50\n9\tN-phenylbutanamide\t164\t12",
    ],
    "names with only data": [
        f"Example 10\nEthyl benzoate\n{NMR}",
        "Example 11\nMethyl 4-nitrobenzoate, m.p. 94-96 °C.",
        "Example 12: Benzamide. MS m/z 122 (M+H)+.",
    ],
    "isomers": [
        "Example 13\nToluene (9.2 g) was added to nitric acid (10 mL) and stirred for 1 h. Distillation gave two "
        "isomers.\n2-Nitrotoluene: 7.0 g (51%), b.p. 222 °C.\n4-Nitrotoluene: 4.8 g (35%), m.p. 52 °C.",
        f"Example 14\n{ESTER}",
    ],
    "remarks and second crops": [
        f"Example 15\n{ESTER}\n{NMR}\nFurther elution gave benzoic acid (0.1 g, 4%).",
        "Example 16\nAnisole (1.1 g) was heated with urea (0.6 g) for a day.\nThere was no reaction.",
        f"Example 17\n{AMIDE}",
    ],
    "old style": [
        "EXAMPLE 1\n94 Parts of phenol are dissolved in 400 parts of water, and 126 parts of dimethyl sulfate are run "
        "in at 40.degree. C. The oil is separated and distilled.",
        "EXAMPLE 2\nWhen 108 parts of p-cresol are treated as in Example 1, p-methylanisole is obtained.",
    ],
    "prophetic and failed": [
        "Prophetic Example 1\nAnisole (5 mmol) will be stirred with bromine (5 mmol) in acetic acid (10 mL).",
        "Comparative Example 1\nAnisole (1.1 g) was heated with urea (0.6 g) for a day. No reaction took place.",
    ],
    "words of other fields in a synthesis": [
        "Example 1\nIr(acac)3 (0.5 g) and 2-phenylpyridine (1.0 g) were heated in glycerol (20 mL) to give yellow "
        "plates (0.3 g, 45%).",
        "Example 2\nMolecular sieves (2 g) were added to benzaldehyde (1.1 g) and aniline (0.9 g).",
        "Example 3\nYeast cells (20 g) were incubated with acetophenone (1 g) to give the title compound (0.6 g).",
    ],
}
BEFORE = f"BACKGROUND\nAmides are found in many drugs.\n{GENERAL}\nPreferred compounds are:\n{NAMES}\n{GENERAL}"
AFTER = f"Biological assays\n{ASSAY}\nFormulation Example 1\n{TABLETS}\nClaims\n{CLAIM}\n2. {ESTER}"
RETYPINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "typeset": lambda text: re.sub(r"(?<=\d) ", "\u00a0", text).replace("-", "\u2010").replace("fl", "\ufb02"),
    "soft hyphens": lambda text: re.sub(r"(?<=[a-z]{3})(?=[a-z]{4})", "\u00ad", text),
    "numbered": lambda text: re.sub(r"(?m)^(?=.{90})", "[0042] ", text),
    "wrapped": lambda text: "\n".join(line if "\t" in line else textwrap.fill(line, 72) for line in text.split("\n")),
}


def found(text):
    return [text[start:end] for start, end in find_procedures(text)]


@pytest.mark.parametrize("kind", KINDS)
def test_procedures_alone_and_in_a_description(kind):
    assert found("\n".join(KINDS[kind])) == KINDS[kind]
    assert found("\n".join([BEFORE, *KINDS[kind], AFTER])) == KINDS[kind]


@pytest.mark.parametrize("retyping", RETYPINGS)
@pytest.mark.parametrize("kind", KINDS)
def test_typing_changes_nothing(kind, retyping):
    retype = RETYPINGS[retyping]
    assert found(retype("\n".join([BEFORE, *KINDS[kind], AFTER]))) == [retype(text) for text in KINDS[kind]]


def test_joined_excerpts_come_apart():
    excerpts = [texts[0] for texts in KINDS.values()] + [ESTER, AMIDE]
    generator = random.Random(0)
    for _ in range(10):
        generator.shuffle(excerpts)
        assert found("\n\n".join(excerpts)) == excerpts


@pytest.mark.parametrize(
    "text",
    [
        "Aniline was acetylated with acetic anhydride.",
        "Add NaOH to water",
        "The mixture was left for 2 h.",
        "Phenol can be nitrated with nitric acid.",
        "sodium chloride",
        "Made from 3-bromopyridine (1.6 g) and an excess of piperidine\n(4.3 g) as in Example 2, this is a clear oil"
        "\n(0.4 g, 25%).",
        f"EXAMPLES\nExample 1\n{ESTER}\nThe ester has a pleasant smell.",
        f"{ESTER}\nHPLC conditions\nColumn: C18\nMobile phase: water and acetonitrile\nFlow: 1 mL/min",
    ],
)
def test_a_text_that_is_just_a_procedure_is_kept_whole(text):
    assert found(f"\n {text} \n") == [text]


@pytest.mark.parametrize("text", ["", " \n\t", ASSAY, TABLETS, GENERAL, CLAIM, NAMES, BEFORE, AFTER])
def test_other_texts_have_none(text):
    assert found(text) == []


def test_an_example_without_a_body_heads_nothing():
    assert found(f"Example 1\nAnisole\nExample 2\n{ESTER}") == [f"Example 2\n{ESTER}"]


def test_a_page_break_inside_a_sentence():
    text = f"Example 1\n{ESTER}".replace(" refluxed", "\n\nrefluxed")
    assert found(f"{text}\nExample 2\n{AMIDE}") == [text, f"Example 2\n{AMIDE}"]


def test_a_table_of_activities_is_left_out():
    assert found(f"{ESTER}\nTable 1\nCompound\tIC50 (nM)\n1\t12\n2\t40") == [ESTER]


def test_a_description_may_follow_the_claims():
    assert found(f"What is claimed is:\n{CLAIM}\nDescription\n{GENERAL}\nExample 1\n{ESTER}") == [f"Example 1\n{ESTER}"]


def test_spans_are_sorted_and_apart_in_any_text():
    lines = "\n".join([BEFORE, AFTER, *map("\n".join, KINDS.values()), "\n\n[0001]\n\u00ad"]).split("\n")
    generator = random.Random(0)
    for _ in range(200):
        text = "\n".join(generator.choices(lines, k=generator.randrange(15)))
        offsets = [offset for span in find_procedures(text) for offset in span]
        assert offsets == sorted(set(offsets))
        assert all(0 <= offset <= len(text) for offset in offsets)
