import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from types import SimpleNamespace
from urllib.parse import parse_qs

import pubchempy
import pytest

from chemu.chemistry import pubchem
from chemu.chemistry.names import Resolver
from chemu.chemistry.pubchem import PubChem, PubChemUnavailableError

KNOWN = {"examplamine": ["NCCc1ccccc1"], "twofoldol": ["CCO", "COC"], "xylene": ["Cc1ccccc1C"], "brokenium": ["C1CC"]}


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        (name,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["name"]
        self.server.asked.append(name)
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "hang":
            self.server.done.wait()
        elif fault:
            self.reply(fault, "<html>Not PubChem</html>")
        elif name in KNOWN and self.path == "/compound/name/property/SMILES/JSON":
            self.reply(200, json.dumps({"PropertyTable": {"Properties": [{"SMILES": s} for s in KNOWN[name]]}}))
        else:
            self.reply(404, json.dumps({"Fault": {"Code": "PUGREST.NotFound", "Message": "No CID found"}}))

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked, server.faults, server.done = [], [], threading.Event()
        monkeypatch.setattr(pubchempy, "API_BASE", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time passes only by sleeping."""
    clock = SimpleNamespace(now=1000.0, woken=[])

    def sleep(seconds):
        clock.now += seconds
        clock.woken.append(clock.now)

    monkeypatch.setattr(
        pubchem, "time", SimpleNamespace(time=lambda: clock.now, monotonic=lambda: clock.now, sleep=sleep)
    )
    return clock


def resolver(folder, **options):
    return Resolver(pubchem=PubChem(cache_dir=folder, **options))


def test_only_the_bare_unknown_name_is_sent(server, tmp_path):
    structure = resolver(tmp_path).resolve("crude examplamine hydrochloride (3a)")
    assert (structure.smiles, structure.source) == ("Cl.NCCc1ccccc1", "pubchem")
    assert server.asked == ["examplamine"]


def test_known_ambiguous_and_generic_names_are_not_sent(server, tmp_path):
    names = "THF; furan; xylene; chloropropane; bromoaniline hydrochloride; C2H6O; the amine; aryl bromide; "
    names += "Compound 3; 7a; XIV; title compound; the appropriate aniline; iron chloride"
    assert list(map(bool, resolver(tmp_path).resolve_all(names.split("; ")))) == [True] * 2 + [False] * 12
    assert server.asked == []


def test_the_offline_resolver_sends_nothing(server):
    assert Resolver().resolve("examplamine") is None and server.asked == []


def test_several_structures_or_a_broken_one_give_none(tmp_path):
    assert resolver(tmp_path).resolve_all(["twofoldol", "brokenium"]) == [None, None]


def test_answers_and_unknowns_are_kept_on_disk_and_unknowns_expire(server, clock, tmp_path):
    names = ["examplamine", "nosuchamine"]
    assert resolver(tmp_path).resolve_all(names) == resolver(tmp_path).resolve_all(names)
    assert server.asked == names
    clock.now += 31 * 24 * 3600
    resolver(tmp_path).resolve_all(names)
    assert server.asked == [*names, "nosuchamine"]


def test_a_busy_server_is_asked_again(server, tmp_path):
    server.faults += [503, 500]
    assert resolver(tmp_path).resolve("examplamine") and len(server.asked) == 3


@pytest.mark.parametrize("fault", [503, 404, 200, "hang"])
def test_an_outage_is_never_cached_as_unknown(server, clock, tmp_path, caplog, fault):
    server.faults += [fault] * 2
    online = resolver(tmp_path, retries=1, timeout=0.3 if fault == "hang" else 10)
    assert [bool(found) for found in online.resolve_all(["examplamine", "nosuchamine", "THF"])] == [False, False, True]
    assert "nosuchamine" not in server.asked and "PubChem did not answer" in caplog.text
    with pytest.raises(PubChemUnavailableError):
        online.pubchem.smiles("examplamine")
    clock.now += 61
    server.faults.clear()
    online.pubchem.timeout = 10
    assert online.resolve("examplamine").source == "pubchem"


def test_clients_of_one_cache_share_the_rate_limit(clock, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda index: PubChem(cache_dir=tmp_path).smiles(f"nosuchamine{index}"), range(6)))
    assert len(clock.woken) == 6 and all(later - earlier >= 0.2 for earlier, later in pairwise(clock.woken))


def test_a_damaged_cache_and_bad_settings_name_their_cause(tmp_path):
    (tmp_path / "pubchem.sqlite3").write_text("not a database, but long enough to be read as one")
    with pytest.raises(OSError, match="pubchem.sqlite3 cannot be used"):
        resolver(tmp_path).resolve("examplamine")
    with pytest.raises(ValueError, match="timeout"):
        PubChem(timeout=0)
