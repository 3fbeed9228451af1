"""What a second run does. The reader and the worker are real, but run in this process in place of Ray."""

import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from contextlib import nullcontext
from pathlib import Path

import fsspec
import pytest

from chemu.batch.chunks import Reader, grouped
from chemu.batch.ledger import Ledger
from chemu.batch.sources import Source
from chemu.batch.store import Store
from chemu.batch.supervisor import packed, unpacked
from chemu.batch.worker import process
from chemu.cli.main import main


@pytest.fixture
def batch(nlp, monkeypatch, tmp_path, capsys):
    """Gives the exit status, the messages, and the names of the documents that the pipeline was given."""
    given = []

    def results(assignments, settings, identity, workers):
        chunks = [chunk for group in grouped(assignments) for chunk in Reader(settings)(packed(group))]
        # Ray keeps no order.
        for documents, note in (next(unpacked(chunk)) for chunk in reversed(chunks)):
            raws = list(map(pickle.loads, documents))
            given.extend(raw.id for raw in raws)
            yield pickle.loads(note), [pickle.dumps(process(nlp, raws))]

    monkeypatch.setattr("chemu.batch.cluster.connected", lambda settings: nullcontext(1))
    monkeypatch.setattr("chemu.batch.dataflow.results", results)
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()

    def run(*options, input="in", out="out"):
        given.clear()
        return main(["batch", input, out, *options]), capsys.readouterr().err, sorted(given)

    return run


OUT, ROWS = Path("out"), Path("in/rows.jsonl")


def test_finished_files_are_not_opened_and_ids_outlast_new_files(batch, write_rows, procedure, saved, monkeypatch):
    write_rows(ROWS, {"a": procedure(0)})
    assert batch()[::2] == (0, ["a"])
    with monkeypatch.context() as patch:
        patch.delattr(Source, "open")
        assert batch()[::2] == (0, [])
    write_rows(Path("in/earlier.jsonl"), {"a": "No chemistry."})
    assert "1 document given #2" in batch()[1]
    assert {id: row["status"] for id, row in saved(OUT).items()} == {"a": "done", "a#2": "no_reactions"}


def test_a_changed_file_costs_only_its_changes(batch, write_rows, procedure, saved, extracted):
    write_rows(ROWS, {"same": procedure(0), "changed": procedure(1), "gone": procedure(2)})
    batch()
    write_rows(ROWS, {"new": procedure(3), "changed": procedure(40), "same": procedure(0)})
    _, messages, given = batch()
    assert given == ["changed", "new"]
    assert "1 document changed" in messages and "1 document gone" in messages
    assert {id: row["records"] for id, row in saved(OUT).items()} == extracted("in")


def test_a_passing_fault_loses_nothing_and_is_retried_on_request(batch, write_rows, procedure, saved, monkeypatch):
    write_rows(ROWS, {"a": procedure(0)})
    batch()
    write_rows(ROWS, {"a": procedure(0), "b": procedure(1)})
    with monkeypatch.context() as patch:
        patch.setattr(Source, "open", Path("elsewhere").read_bytes)
        assert batch()[0] == 1
    assert batch()[::2] == (1, [])
    assert {id: row["status"] for id, row in saved(OUT).items()} == {"a": "done", "rows": "failed"}
    assert batch("--retry-failed")[::2] == (0, ["b"])
    assert saved(OUT).keys() == {"a", "b"}


def test_mended_input_replaces_its_failures(batch, write_rows, procedure, saved):
    Path("in/a.txt").write_bytes(b"caf\xe9")
    ROWS.write_text('{"id": "b", "text": ""}\n{"id": \n')
    batch()
    assert {id for id, row in saved(OUT).items() if row["cause"]} == {"a", "rows, line 2"}
    write_rows(ROWS, {"b": "", "c": ""})
    assert batch("--encoding", "cp1252")[0] == 0
    assert saved(OUT).keys() == {"a", "b", "c"}


@pytest.mark.parametrize(("owner", "method", "calls"), [(Store, "write", 4), (Ledger, "commit", 6)])
def test_a_run_can_be_cut_off_at_any_step(owner, method, calls, batch, write_rows, procedure, saved, monkeypatch):
    write_rows(ROWS, {"a": procedure(0), "b": procedure(1)})
    batch(out="before")
    write_rows(ROWS, {"a": procedure(0), "b": procedure(20), "c": procedure(2)})
    batch(out="whole")
    real = getattr(owner, method)
    for step in range(calls):
        out = shutil.copytree("before", f"cut{step}")
        steps = iter(range(calls + 1))

        def fail_once(*arguments, step=step, steps=steps):
            if next(steps) == step:
                raise OSError("No space left on device")
            real(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(owner, method, fail_once)
            assert batch(out=out)[0] == 1
        assert batch(out=out)[0] == 0
        assert saved(Path(out)) == saved(Path("whole"))


def test_a_deleted_part_is_made_again(batch, write_rows, procedure, saved):
    write_rows(ROWS, {"a": procedure(0)})
    batch()
    before = saved(OUT)
    next(OUT.glob("reactions/*")).unlink()
    assert batch()[::2] == (0, ["a"])
    assert saved(OUT) == before


def test_a_model_is_told_by_its_weights(batch, nlp, write_rows):
    write_rows(ROWS, {"a": ""})
    batch()
    shutil.copytree(nlp.path, "copy")
    assert batch("--model", "copy")[0] == 0
    weights = Path("copy/context_ner/model")
    weights.write_bytes(weights.read_bytes()[::-1])
    status, messages, _ = batch("--model", "copy")
    assert status == 1 and "made by another model" in messages


@pytest.mark.parametrize(
    ("input", "ids"),
    [
        ("in", {"a", "sub/b", "c"}),
        ("in/**/*.txt", {"a", "sub/b"}),
        ("in/s*", {"sub/b"}),
        ("in/sub/b.txt", {"b"}),
        ("file://{here}/in", {"a", "sub/b", "c"}),
        ("memory://{here}/in", {"a", "sub/b", "c"}),
        ("memory://{here}/in/**/*.txt", {"a", "sub/b"}),
        ("zip://sub/*.txt::{here}/all.zip", {"b"}),
    ],
)
def test_ways_to_name_the_input(input, ids, batch, saved, tmp_path):
    with zipfile.ZipFile("all.zip", "w") as archive:
        for name in ("a.txt", "a.ann", ".hidden.txt", "sub/b.txt", "c.md"):
            archive.writestr(name, "Prose.")
            archive.extract(name, "in")
            fsspec.filesystem("memory").pipe(f"{tmp_path}/in/{name}", b"Prose.")
    input = input.format(here=tmp_path)
    assert batch(input=input, out="in/out")[0] == 0
    assert batch(input=input, out="in/out")[::2] == (0, [])
    assert saved(Path("in/out")).keys() == ids


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_a_file_name_that_is_not_unicode(batch, saved):
    Path(os.fsdecode(b"in/caf\xe9.txt")).write_text("Prose.")
    assert batch()[0] == 0
    assert saved(OUT).keys() == {r"caf\udce9"}


def test_refusals(batch, write_rows, monkeypatch):
    assert "no files found" in batch()[1]
    assert "no files found" in batch(input="missing")[1]
    write_rows(ROWS, {"a": ""})
    assert "local or mounted" in batch(out="memory://out")[1]
    assert "--model missing" in batch("--model", "missing")[1]
    batch()
    shutil.rmtree(OUT / ".state")
    assert "not the .state folder" in batch()[1]
    assert len(list(OUT.glob("*/*.parquet"))) == 2
    monkeypatch.setitem(sys.modules, "ray", None)
    assert batch()[:2] == (1, "chemu: batch needs Ray: in a clone, pip install '.[ray]'\n")


def test_the_command_line_loads_no_ray():
    check = "import sys, chemu.cli.main; sys.exit('ray' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
