"""What released versions saved must open in this one. Each folder in `stored` was written by the version it names."""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import chemu  # noqa: F401
from chemu import results

releases = pytest.mark.parametrize("folder", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda p: p.name)


@releases
def test_a_trained_pipeline_still_knows_the_text_that_it_learnt(folder, demo):
    found = results.annotation_of(spacy.load(folder / "pipeline")(demo[0].text))
    assert (set(found.mentions), set(found.links)) == (set(demo[0].mentions), set(demo[0].links))


@releases
def test_a_docbin_keeps_its_results(folder):
    (doc,) = DocBin().from_disk(folder / "docs.spacy").get_docs(Vocab())
    assert (len(doc.ents), len(doc._.relations), round(doc.ents[0]._.score, 3)) == (10, 8, 0.812)
    assert [reaction.smiles for reaction in doc._.reactions] == ["Nc1ccccc1.CC(=O)OC(C)=O>C1CCOC1>CC(=O)Nc1ccccc1"]
