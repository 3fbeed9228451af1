import tomllib
from pathlib import Path

import pytest

from chemu.chemistry.structure import Structure
from chemu.results import set_links

KINDS = tomllib.loads((Path(__file__).parent / "hard_cases.toml").read_text(encoding="utf-8"))
CASES = [pytest.param(case, id=f"{kind}-{i}") for kind, cases in KINDS.items() for i, case in enumerate(cases)]


def assert_right(case, reactions):
    def wanted(name):
        return {Structure.from_smiles(smiles, "opsin").inchi_key for smiles in case.get(name, "").split()}

    products = [compound for reaction in reactions for compound in reaction.products]
    assert [reaction.status for reaction in reactions] == [case.get("status", "performed")] * case.get("reactions", 1)
    assert {compound.inchi_key for compound in products} == wanted("products")
    assert sorted(each.yield_percent for each in products if each.yield_percent) == sorted(case.get("yields", []))
    assert {compound.inchi_key for reaction in reactions for compound in reaction.inputs} >= wanted("inputs")
    assert {compound.inchi_key for compound in reactions[-1].inputs if compound.inherited} >= wanted("inherited")
    assert not {compound.inchi_key for compound in reactions[-1].inputs} & wanted("replaced")


@pytest.mark.parametrize("case", CASES)
def test_with_the_model(nlp, case):
    assert_right(case, nlp(case["text"])._.reactions)


@pytest.mark.parametrize("case", CASES)
def test_where_the_model_finds_nothing(nlp, case):
    doc = nlp.get_pipe("procedures")(nlp.make_doc(case["text"]))
    set_links(doc, {})
    assert_right(case, nlp.get_pipe("reactions")(doc)._.reactions)
