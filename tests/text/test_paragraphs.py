import random
import textwrap

import pytest

from chemu.text.paragraphs import paragraphs

PARAGRAPHS = [
    "Example 4",
    "Benzyl alcohol (2.0 g) was stirred with acetic anhydride (3 mL) in pyridine (5 mL) as in the first part of "
    "Example 2, and the mixture was poured on ice and extracted with ether to give the acetate (2.5 g, 90%).",
    "Example 5",
    "The acetate (1.0 g) was heated with a solution of sodium hydroxide (0.5 g) in water (10 mL) and then purified "
    "by chromatography (Method 3) to give the alcohol (0.6 g, 83%).",
]


def texts(text):
    return [paragraph.text for paragraph in paragraphs(text)]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\r", "\n\n", "\n \n"])
def test_a_line_is_a_paragraph(gap):
    assert texts(gap.join(PARAGRAPHS)) == PARAGRAPHS


@pytest.mark.parametrize("width", range(45, 125, 5))
def test_wrapped_lines_are_joined(width):
    assert texts("\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)) == PARAGRAPHS


def test_a_paragraph_number_is_inside_the_offsets_but_not_the_text():
    [paragraph] = paragraphs(" [0042]\tWater was added. ")
    assert (paragraph.start, paragraph.end, paragraph.text, paragraph.is_row) == (1, 24, "Water was added.", False)


@pytest.mark.parametrize("border", ["\t", " | ", " & ", "    "])
def test_rows_stay_apart(border):
    rows = [["Run", "Name of the amine used, or of", "Yield"], ["1", "the hydrochloride of aniline", "80"]]
    assert [paragraph.is_row for paragraph in paragraphs("\n".join(map(border.join, rows)))] == [True, True]


def test_a_tab_after_a_label_makes_no_row():
    assert not paragraphs("Example 3\tAnisole")[0].is_row


def test_paragraphs_hold_all_the_text_in_order():
    pieces = ["\n", "\r\n", "\n\n", " ", "\t", "Example 1", "(a)", "of", ".", "-", "\u00ad", "[0001]", "word " * 9]
    generator = random.Random(0)
    for _ in range(300):
        text = "".join(generator.choices(pieces, k=30))
        assert " ".join(text[p.start : p.end] for p in paragraphs(text)).split() == text.split()


def test_a_tab_after_a_colon_makes_no_row():
    assert not paragraphs("Amine used:\taniline")[0].is_row
