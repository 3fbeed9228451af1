import pytest

from chemu.chemistry import quantities


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("(250 mg, 1.2 mmol; 1.05 eq.)", [(0.25, "g"), (1.2, "mmol"), (1.05, "equiv")]),
        ("10.8 g. (0.050 mole) in 150 cc.", [(10.8, "g"), (50, "mmol"), (150, "mL")]),
        ("2,5 g and 1,250 g", [(2.5, "g"), (1.25, "g")]),
        ("1,250 mL", [(1250, "mL")]),
        ("3×50 mL, 20 ml x 2, two 200 ml portions", [(150, "mL"), (40, "mL"), (400, "mL")]),
        ("310 μl, 1.5 l., 2 kg, 79 μmol", [(0.31, "mL"), (1500, "mL"), (2000, "g"), (0.079, "mmol")]),
        ("2N, 1.6 M, 5 mol %, 89 percent", [(2, "N"), (1.6, "M"), (5, "mol%"), (89, "%")]),
        ("6.8×10-3 moles, 2×10^-3 mol", [(6.8, "mmol"), (2, "mmol")]),
        ("4.5*10-5 mol, 2* 10-4 mol", [(0.045, "mmol"), (0.2, "mmol")]),
        ("(3:1,4 mL) of furo[2,3-g]indole", [(4, "mL")]),
        ("Twenty grams and 18.6 parts by weight", [(20, "g"), (18.6, "parts")]),
        ("compound 3g, Et 3 N, 2 N-methylaniline, 4 L-proline, 1 mL/min", []),
        ("twice with in each case 30 ml, three times with 10 mL portions", [(60, "mL"), (30, "mL")]),
        ("washed twice with 30 mL of water", [(30, "mL")]),
        ("compound 7 to 10 mL", [(10, "mL")]),
    ],
)
def test_amounts(text, wanted):
    assert [(each.value, each.unit) for each in quantities.find_amounts(text)] == wanted


def test_a_range_keeps_both_ends():
    assert list(quantities.find_amounts("in 10-15 mL")) == [(10, "mL", 3, 11, 15, 1)]


@pytest.mark.parametrize(
    ("find", "text", "wanted"),
    [
        (quantities.find_temperatures, "at 90°-95° C.", (90, 95)),
        (quantities.find_temperatures, "at -78 °C", (-78, None)),
        (quantities.find_temperatures, "at -10° to -5°", (-10, -5)),
        (quantities.find_temperatures, "at 212° F.", (100, None)),
        (quantities.find_temperatures, "at rt", (None, None)),
        (quantities.find_times, "for 11/2 hours", (1.5, None)),
        (quantities.find_times, "for 1 h 30 min", (1.5, None)),
        (quantities.find_times, "for two to three days", (48, 72)),
        (quantities.find_times, "overnight", (None, None)),
        (quantities.find_pressures, "at 3 bar", (300, None)),
        (quantities.find_ph, "to pH 3-4", (3, 4)),
    ],
)
def test_conditions(find, text, wanted):
    assert [(each.value, each.upper) for each in find(text, 0, len(text))] == [wanted]
