from chemu.formats.writers.drawing import MAX_ATOMS, draw


def test_a_racemate_is_not_drawn_as_one_enantiomer():
    smiles = "C[C@H]1CCCC[C@H]1O"
    assert draw(f"{smiles} |&1:1,6|").url != draw(smiles).url


def test_a_huge_molecule_is_not_drawn():
    assert draw("C" * (MAX_ATOMS + 1)) is None
