import csv
from copy import deepcopy

import pytest


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def condition(text, value=None, upper=None):
    return {"text": text, "value": value, "upper": upper}


def step(trigger, temperature=None, time=None):
    unstated = dict.fromkeys(("atmosphere", "pressure", "ph"))
    return {"trigger": trigger, "kind": "reaction", "temperature": temperature, "time": time, **unstated}


def test_a_row_per_reaction(example, write):
    path = write("csv", [example(paragraphs=["0042"]), example()])
    assert path.read_bytes().startswith(b"\xef\xbb\xbfdocument,")
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n") == 3
    row = rows(path)[0]
    assert row["product"] == "N-(4-Methoxybenzyl)-5-(pyridin-3-yl)thiophene-2-carboxamide"
    assert row["product_smiles"] == "COc1ccc(CNC(=O)c2ccc(-c3cccnc3)s2)cc1"
    assert "pyridin-3-ylboronic acid (0.295 g, 2.4 mmol)" in row["reactants"].split(" | ")
    numbers = [row[name] for name in ("yield_percent", "product_mass_g", "temperature_c", "time_h")]
    assert numbers == ["84", "0.545", "90", "4"]
    assert (row["check_yield"], row["paragraphs"]) == ("passed", "[0042]")


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r\n =1+1", "＝1+1"])
def test_no_cell_is_a_formula(example, write, text):
    [row] = rows(write("csv", [example({"id": text}, label=text)]))
    assert row["document"] == row["label"] == "'" + text.strip()


def test_no_formula_where_semicolons_separate_cells(example, write):
    assert rows(write("csv", [example(label="a;=1+1")]))[0]["label"] == "a; =1+1"


def test_a_long_cell_is_cut_and_says_so(example, write):
    [row] = rows(write("csv", [example({"text": "𝛼" * 20_000}, start=0, end=20_000)]))
    assert len(row["text"].encode("utf-16-le")) <= 2 * 32_767
    assert row["text"].endswith("[cut: too long for a cell]")


def test_the_lists_of_several_products_line_up(example, write):
    [product] = example().reactions[0]["products"]
    other = {**deepcopy(product), "smiles": None, "yield_percent": 7.5}
    [row] = rows(write("csv", [example(products=[other, product])]))
    assert (row["product_smiles"], row["yield_percent"]) == (f"? | {product['smiles']}", "7.5 | 84")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([step("cooled", condition("-78 °C", -78.0)), step("stirred", time=condition("2 h", 2.0))], ("-78", "2")),
        ([step("cooled", condition("0 °C", 0.0)), step("heated", time=condition("2 h", 2.0))], ("", "2")),
        (
            [
                step("added", condition("0 °C", 0.0), condition("5 min", 0.08)),
                step("stirred", condition("rt"), condition("overnight")),
            ],
            ("", ""),
        ),
        ([step("stirred", condition("0-5 °C", 0.0, 5.0), condition("1 h", 1.0))], ("", "1")),
        ([], ("", "")),
    ],
)
def test_numbers_are_those_of_the_longest_step_and_never_invented(example, write, steps, expected):
    [row] = rows(write("csv", [example(steps=steps)]))
    assert (row["temperature_c"], row["time_h"]) == expected
