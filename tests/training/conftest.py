import zipfile

import pytest

TAGGED = "Low\tO\nzinc\tB\noxide\tI\nand\tO\ntin\tB\n\nNone\tO\nhere\tO\n"
DDI = """<document><sentence id="s" text="Aspirin slows warfarin.">
<entity id="a" charOffset="0-6" type="drug"/><entity id="b" charOffset="14-21" type="drug"/>
<pair e1="a" e2="b" ddi="true" type="effect"/></sentence></document>"""
CHEMPROT = {
    "abstracts": "1\tA title.\tCaffeine blocks PDE4.\n",
    "entities": "1\tT1\tCHEMICAL\t9\t17\tCaffeine\n1\tT2\tGENE-Y\t25\t29\tPDE4\n",
    "relations": "1\tCPR:4\tY \tINHIBITOR\tArg1:T1\tArg2:T2\n1\tCPR:2\tN \tREGULATOR\tArg1:T1\tArg2:T2\n",
}


@pytest.fixture
def blurb(tmp_path):
    """Archives in BLURB's formats, with a sentence or two in each."""
    entity_sets = ("BC5CDR-chem", "BC5CDR-disease", "NCBI-disease", "BC2GM", "JNLPBA")
    archives = {
        "ner.zip": {f"{name}/{split}.tsv": TAGGED for name in entity_sets for split in ("train", "devel")},
        "chemprot.zip": {
            f"chemprot_{split}/chemprot_{split}_{kind}.tsv": rows
            for split in ("training", "development")
            for kind, rows in CHEMPROT.items()
        },
        "DDICorpus-2013.zip": {f"DDICorpus/Train/DrugBank/{name}.xml": DDI for name in "ab"},
        "gad.zip": {"train.tsv": "@GENE$ has no part in @DISEASE$.\t0\r\n@DISEASE$ follows from @GENE$.\t1\r\n"},
    }
    (tmp_path / "blurb").mkdir()
    for name, files in archives.items():
        with zipfile.ZipFile(tmp_path / "blurb" / name, "w") as archive:
            for path, content in files.items():
                archive.writestr(path, content)
    return tmp_path / "blurb"
