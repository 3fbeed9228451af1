import random

import pytest
from spacy.vocab import Vocab

from chemu.text.normal_form import normal_form
from chemu.text.tokens import ChemistryTokenizer

tokenize = ChemistryTokenizer(Vocab())


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("4-bromo-1H-indole (2.5g)", "4|-|bromo|-|1|H|-|indole|(|2|.|5|g|)"),
        ("K₂CO₃ at 25°C", "K|₂|CO|₃|at|25|°|C"),
        ("methyl\u00adamine, puriﬁed", "methyl\u00adamine|,|puriﬁed"),
        ("meth\u00ad\r\nanol", "meth\u00ad\r\nanol"),
        ("70.degree. C.", "70|.degree.|C|."),
        ("加入THF", "加|入|THF"),
    ],
)
def test_tokens(text, tokens):
    assert [token.text for token in tokenize(text)] == tokens.split("|")


def test_any_text_is_kept_whole():
    parts = [
        *"aZ1-.( \t\n\r_°℃ﬁ’₂é中。",
        "\u00ad",
        "\u00a0",
        "\ufeff",
        "\u0301",
        "\x0c",
        "\x00",
        "😀",
        ".sub.",
        "The",
        "  ",
    ]
    chance = random.Random(0)
    for _ in range(1500):
        text = "".join(chance.choices(parts, k=chance.randrange(25)))
        doc = tokenize(text)
        assert doc.text == text
        assert "".join(sentence.text_with_ws for sentence in doc.sents) == text


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("2,2′\u2010bipyridine", "2,2'-bipyridine"),
        ("puriﬁed at 0\u00a0℃", "purified at 0 °C"),
        ("4-chloro-\r\nbenzyl\u00adamine", "4-chloro-benzylamine"),
        ("\ufeff5 µL  of\nH₂O", "5 μL of H2O"),
        (".alpha.-pinene at 70.degree. C.", "α-pinene at 70° C."),
    ],
)
def test_normal_form(typed, normal):
    assert normal_form(typed) == normal


@pytest.mark.parametrize(
    "sentences",
    [
        ["It was stirred at 0° C. for 1.5 h. ", "The solid was dried."],
        ["It was kept at 25° C. ", "NaH (1 g) was added."],
        ["It was washed with sat. aq. NaHCO3 and conc. HCl, m.p. 102° C. (dec.)."],
        ["Phenol (9.4 g., 0.1 mol) in 50 ml. THF was added. ", "4-Bromoanisole followed."],
        ["12 gms. (0.1 mole) of acid (sp. gr. 1.18) and 1.1 eq. Triethylamine stood at r.t. (25 °C)."],
        ["See J. Org. Chem. 1999 and U.S. Pat. No. 5,000,000."],
        ["The 8-azabicyclo[3.2. 1]octane was held at 70.degree. C. overnight."],
        ["Example 4\n", "2-Methylindole\n", "To a flask was added water."],
        ["The mixture was poured into ice water and filtered through\nCelite, and the 4-chloro-\nN-oxide dried."],
        ["the first part\n\n", "the second part"],
    ],
)
def test_sentences(sentences):
    assert [sentence.text_with_ws for sentence in tokenize("".join(sentences)).sents] == sentences
