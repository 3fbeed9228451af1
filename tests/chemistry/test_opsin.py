import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from chemu.chemistry.opsin import MAX_NAME_LENGTH, Opsin, OpsinError, shared_opsin

ALKANES = ["methane", "ethane", "propane", "butane", "pentane", "hexane"]
CHAINS = ["C" * length for length in range(1, 7)]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def smiles(names, opsin=None):
    return [parse.cxsmiles.partition(" ")[0] for parse in (opsin or shared_opsin()).parse_all(names)]


def test_answers_stay_with_their_names():
    names = ["ethane", "a\nb", "", "no such thing", "a\tb", "x" * (MAX_NAME_LENGTH + 1), "α-chlorotoluene", "propane"]
    assert smiles(names) == ["CC", "", "", "", "", "", "ClCC1=CC=CC=C1", "CCC"]


def test_a_warning_stays_with_its_name():
    before, guess, after = shared_opsin().parse_all(["ethane", "xylene", "propane"])
    assert "APPEARS_AMBIGUOUS" in guess.messages[0] and before.messages == after.messages == ()


def test_one_process_takes_more_names_than_a_pipe_holds():
    smiles(ALKANES)
    pid = shared_opsin().pid
    assert smiles([f"{'q' * 900}{index}" for index in range(100)] + ALKANES) == [""] * 100 + CHAINS
    assert shared_opsin().pid == pid


def test_names_sent_ahead_are_answered_in_any_order():
    opsin = shared_opsin()
    opsin.prepare([*ALKANES, "xylene", *(f"{'q' * 900}{index}" for index in range(9))])
    assert smiles(["heptane", *reversed(ALKANES)]) == ["CCCCCCC", *reversed(CHAINS)]
    assert "APPEARS_AMBIGUOUS" in opsin.parse_all(["xylene"])[0].messages[0]


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda name: smiles([name])[0], ALKANES * 10)) == CHAINS * 10


def _in_child(_):
    return smiles(ALKANES), shared_opsin().pid


@posix_only
def test_a_forked_child_has_its_own_process():
    smiles(ALKANES)
    pid = shared_opsin().pid
    with multiprocessing.get_context("fork").Pool(1) as pool:
        ((answers, childs),) = pool.map(_in_child, [0])
    assert answers == CHAINS and childs != pid
    assert smiles(ALKANES) == CHAINS and shared_opsin().pid == pid


@posix_only
@pytest.mark.parametrize("fate", ["SIGKILL", "SIGSTOP"])
def test_a_dead_or_hung_process_is_replaced(fate):
    opsin = Opsin()
    smiles(["ethane"], opsin)
    opsin.timeout, pid = 2, opsin.pid
    os.kill(pid, getattr(signal, fate))
    os.waitid(os.P_PID, pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
    assert smiles(ALKANES, opsin) == CHAINS and opsin.pid != pid
    pid = opsin.pid
    opsin.close()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_java_that_cannot_start_is_an_error_with_its_cause(monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption")
    with pytest.raises(OpsinError, match="NoSuchOption"):
        Opsin().parse_all(["ethane"])
