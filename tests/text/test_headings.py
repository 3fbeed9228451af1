import pytest

from chemu.text.headings import heading, mentioned_labels, opening_label


@pytest.mark.parametrize(
    ("line", "kind", "number", "rest"),
    [
        ("Example 12", "example", "12", ""),
        ("EXAMPLE XIV", "example", "XIV", ""),
        ("Example No. 4: Anisole", "example", "4", "Anisole"),
        ("[0123] Example 3A. Anisole", "example", "3A", "Anisole"),
        ("Example 5 2-Chloropyridine", "example", "5", "2-Chloropyridine"),
        ("Example 5-2-chloropyridine", "example", "5", "2-chloropyridine"),
        ("Example I-a-3", "example", "I-a-3", ""),
        ("Example 2\u20131 – Anisole", "example", "2-1", "Anisole"),
        ("<Reference Example 7> Anisole", "reference example", "7", "Anisole"),
        ("Ref. Ex. 7", "reference example", "7", ""),
        ("Intermediate 7: Anisole", "intermediate", "7", "Anisole"),
        ("General Procedure B", "general procedure", "B", ""),
        ("Step (a): Anisole", "step", "a", "Anisole"),
        ("[Step 2] Anisole", "step", "2", "Anisole"),
        ("Stage 2.\tAnisole", "step", "2", "Anisole"),
        ("The third step", "step", "3", ""),
        ("(b) The ester was dissolved.", "step", "b", "The ester was dissolved."),
        ("iv) Anisole", "step", "iv", "Anisole"),
        ("12.3: Anisole", "step", "12.3", "Anisole"),
    ],
)
def test_headings(line, kind, number, rest):
    label, found_rest = heading(line)
    assert (label.kind, label.number, found_rest) == (kind, number, rest)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "Preparation of anisole",
        "(R)-1-Phenylethanol",
        "(2-Chlorophenyl)methanol",
        "2.5 g of anisole",
        "Compound 2 (5 g) was dissolved.",
        "Example 1 was repeated.",
        "(Method 3). This gave an oil.",
        "compound N-(2-hydroxyethyl)acetamide",
        "Prep C18 column",
    ],
)
def test_lines_without_a_heading(line):
    assert heading(line) is None


def test_a_label_may_open_a_sentence():
    line = "  Intermediate 7 (5 g) was dissolved."
    label = opening_label(line)
    assert line[label.start : label.end] == "Intermediate 7"


def test_mentions_keep_their_offsets():
    text = "Made as in Example 3, step (b), from intermediate 12a; for example a salt."
    assert [text[label.start : label.end] for label in mentioned_labels(text)] == [
        "Example 3",
        "step (b)",
        "intermediate 12a",
    ]


def test_keys_ignore_typing():
    assert len({opening_label(line).key for line in ("EXAMPLE 3(a)", "Ex. 3a", "Example 3-A")}) == 1
    assert opening_label("Example 1-2").key != opening_label("Example 12").key
