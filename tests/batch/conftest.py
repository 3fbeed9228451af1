import json

import pytest

from chemu.cli.main import main

pq = pytest.importorskip("pyarrow.parquet")
pytest.importorskip("ray")

_SOLVENTS = ("toluene", "ethanol", "methanol", "acetone")


@pytest.fixture(scope="session")
def procedure():
    def write(number):
        return (
            f"Example {number + 1}\nAniline ({number + 1}.0 g) and acetyl chloride (0.9 g) were stirred in "
            f"{_SOLVENTS[number % 4]} (10 mL) at 50 °C for 2 h. The mixture was washed with water and concentrated "
            "to give acetanilide (1.1 g, 81%)."
        )

    return write


@pytest.fixture(scope="session")
def write_rows():
    def write(path, texts):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items()))

    return write


@pytest.fixture(scope="session")
def saved():
    """The documents by id, each with its `records`, having checked that nothing is there twice or in half."""

    def read(out):
        rows, reactions = (pq.read_table(out / table).to_pylist() for table in ("documents", "reactions"))
        documents = {row["id"]: {**row, "records": []} for row in rows}
        assert len(documents) == len(rows)
        for reaction in reactions:
            records = documents[reaction.pop("document_id")]["records"]
            assert reaction.pop("position") == len(records)
            records.append(reaction)
        assert all(len(row["records"]) == row["reactions"] for row in documents.values())
        return documents

    return read


@pytest.fixture
def extracted(nlp, monkeypatch, tmp_path):
    """What `chemu extract` finds: each document's reactions, with their text."""

    def run(*paths):
        with monkeypatch.context() as patch:
            patch.setattr("spacy.load", lambda name: nlp)
            main(["extract", *map(str, paths), "-o", str(tmp_path / "extracted.jsonl")])
        documents = map(json.loads, (tmp_path / "extracted.jsonl").read_text().splitlines())
        return {
            document["id"]: [
                {**reaction, "text": document["text"][reaction["start"] : reaction["end"]]}
                for reaction in document["reactions"]
            ]
            for document in documents
        }

    return run
