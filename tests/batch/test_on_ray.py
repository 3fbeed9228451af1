"""The command as users run it, on a real Ray. A component of the tests' own misbehaves on cue."""

import os
import re
import resource
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from chemu.cli.main import main

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")]

COMPONENT = """
import ctypes, os, pathlib, time
from spacy.language import Language

@Language.component("misbehave")
def misbehave(doc):
    cue = doc.text.split()[-1] if doc.text else ""
    if cue == "HANG":
        ctypes.PyDLL(None).sleep(10_000)  # Native code that keeps the GIL.
    elif cue == "CRASH":
        ctypes.string_at(0)
    elif cue == "RAISE":
        raise KeyError("on cue")
    elif cue.startswith("GATE") and (gate := pathlib.Path(os.environ["GATES"], cue)).exists():
        gate.with_name(f"waiting-{os.getpid()}").touch()
        while gate.exists():
            time.sleep(0.05)
    return doc
"""
# Every Python process of a run refuses, and records, any attempt to reach beyond this machine.
STAY_HOME = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        target = arguments[1] if event == "socket.connect" else arguments
        if isinstance(target, tuple) and target[0] not in ("127.0.0.1", "::1", "localhost", None):
            with open(os.path.join(os.environ["GATES"], "outside"), "a") as file:
                print(sys.argv, target, file=file)
            raise OSError("not on this machine")

sys.addaudithook(refuse)
"""
PATENT = """<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant><us-bibliographic-data-grant><publication-reference><document-id><country>US</country>
<doc-number>{number}</doc-number><kind>B2</kind><date>20240102</date></document-id></publication-reference>
</us-bibliographic-data-grant><description><heading>{heading}</heading><p num="0001">{text}</p></description>
</us-patent-grant>
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, nlp):
    """For PYTHONPATH: the component as a plug-in, and in model/ the shipped pipeline with it."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "misbehaving.py").write_text(COMPONENT)
    (folder / "sitecustomize.py").write_text(STAY_HOME)
    (info := folder / "misbehaving-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: misbehaving\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[spacy_factories]\nmisbehave = misbehaving:misbehave\n")
    shutil.copytree(nlp.path, folder / "model")
    config = nlp.config.copy()
    config["nlp"]["pipeline"].insert(0, "misbehave")
    config["components"]["misbehave"] = {"factory": "misbehave"}
    config.to_disk(folder / "model/config.cfg")
    return folder


def wait_for(condition):
    deadline = time.monotonic() + 600
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Run:
    def __init__(self, folder, site, *options):
        self.gates, self.started = folder / "gates", []
        environment = {**os.environ, "PYTHONPATH": str(site), "GATES": str(self.gates), "HOME": str(folder)}
        # Not to be joined, and nothing listens there.
        environment["RAY_ADDRESS"] = "127.0.0.1:1"
        command = [Path(sys.executable).with_name("chemu"), "batch", "in", "out", "--model", site / "model", *options]
        self.driver = psutil.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True)

    def worker_at_gate(self):
        wait_for(lambda: self.driver.poll() is not None or any(self.gates.glob("waiting-*")))
        assert self.driver.poll() is None, self.finish()
        (mark,) = self.gates.glob("waiting-*")
        mark.unlink()
        self.started += self.driver.children(recursive=True)
        return psutil.Process(int(mark.name.removeprefix("waiting-")))

    def finish(self):
        _, errors = self.driver.communicate(timeout=900)
        assert not (self.gates / "outside").exists()
        return self.driver.returncode, errors


@pytest.fixture
def start(tmp_path, site):
    (tmp_path / "gates").mkdir()
    runs = []

    def run(*options):
        runs.append(Run(tmp_path, site, *options))
        return runs[-1]

    yield run
    for process in (process for each in runs for process in (each.driver, *each.started)):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def listening_addresses(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            yield from (each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN)


def test_bad_documents_fail_alone_and_killed_workers_cost_nothing(
    start, tmp_path, root, procedure, write_rows, saved, extracted, monkeypatch
):
    folder, out, gate = tmp_path / "in", tmp_path / "out", tmp_path / "gates/GATE"
    shutil.copytree(root / "corpus/demo/dev", folder / "demo")
    shutil.copy(root / "corpus/example.txt", folder)
    (folder / "binary.txt").write_bytes(bytes(range(256)))
    write_rows(folder / "a.jsonl", {"first": procedure(0), "gated": f"{procedure(1)}\nGATE", "prose": "No chemistry."})
    with zipfile.ZipFile(folder / "week.zip", "w") as archive:
        parts = (procedure(number).split("\n") for number in range(40))
        patents = (PATENT.format(number=9000000 + n, heading=head, text=text) for n, (head, text) in enumerate(parts))
        archive.writestr("week.xml", "".join(patents))
    expected = extracted(folder)
    write_rows(folder / "z.jsonl", {cue: f"{procedure(2)} {cue}" for cue in ("HANG", "CRASH", "RAISE")})
    gate.touch()

    run = start("--workers", "2", "--timeout", "10")
    worker = run.worker_at_gate()
    addresses = set(listening_addresses([run.driver, *run.started]))
    worker.kill()
    # The document now runs alone. Its next worker loses Ray's actor, so that Ray retries.
    run.worker_at_gate().parent().kill()
    gate.unlink()
    status, errors = run.finish()

    assert addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    documents = saved(out)
    causes = {id: row["cause"] for id, row in documents.items() if row["status"] == "failed"}
    assert causes.keys() == {"HANG", "CRASH", "RAISE", "binary"}, errors
    for id, words in {"HANG": "timed out", "CRASH": "signal 11", "RAISE": "on cue", "binary": "not text"}.items():
        assert words in causes[id]
    assert {id: row["records"] for id, row in documents.items() if id not in causes} == expected
    assert (documents["gated"]["status"], documents["prose"]["status"]) == ("done", "no_reactions")
    assert status == 1 and "4 failed" in errors and "documents/s" in errors
    assert "Traceback" not in errors

    monkeypatch.chdir(tmp_path)
    page = (root / "docs/batch.md").read_text()
    (query,), (script,) = (re.findall(f"```{language}\n(.*?)```", page, re.DOTALL) for language in ("sql", "python"))
    assert ("CC(=O)Nc1ccccc1", 81.0) in {row[-2:] for row in pytest.importorskip("duckdb").sql(query).fetchall()}
    exec(script, names := {})
    assert set(names["failed"]["id"]) == causes.keys()
    assert 81.0 in set(names["products"]["yield_percent"])


def test_a_rerun_completes_what_a_killed_driver_and_a_full_disk_left(
    start, tmp_path, site, procedure, write_rows, saved, extracted, capsys
):
    folder, out, gates = tmp_path / "in", tmp_path / "out", tmp_path / "gates"
    texts = {f"row{n}": procedure(n) if n % 4 == 0 else "No chemistry." for n in range(200)}
    write_rows(folder / "rows.jsonl", texts | {"row100": "GATE1", "row199": "GATE2"})
    (gates / "GATE1").touch()
    (gates / "GATE2").touch()

    run = start("--workers", "1")
    run.worker_at_gate()
    wait_for(lambda: any(out.glob("documents/*")))
    assert main(["batch", str(folder), str(out), "--model", str(site / "model")]) == 1
    assert "another run is writing" in capsys.readouterr().err
    run.driver.kill()
    (gates / "GATE1").unlink()
    wait_for(lambda: all(map(is_gone, run.started)))
    assert 0 < len(saved(out)) < len(texts)

    run = start("--workers", "1")
    run.worker_at_gate()
    run.driver.rlimit(resource.RLIMIT_FSIZE, (2000, 2000))
    (gates / "GATE2").unlink()
    status, errors = run.finish()
    assert status == 1 and "cannot write" in errors and "Traceback" not in errors, errors

    (folder / "new.txt").write_text(procedure(7))
    status, errors = start("--workers", "1").finish()
    assert status == 0, errors
    assert {id: row["records"] for id, row in saved(out).items()} == extracted(folder)
