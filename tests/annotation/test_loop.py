import json
import shutil
import subprocess
import sys
from pathlib import Path

import filelock
import numpy
import pytest

from chemu.annotation.acquisition import entropy, least_confidence
from chemu.annotation.sentences import sentences_of
from chemu.annotation.settings import KEY_VARIABLE, STRATEGIES
from chemu.annotation.simulation import spoiled, tokens_to_match
from chemu.schema import ENTITY_LABELS


@pytest.fixture
def options(server, quick):
    return ["--endpoint", server.url, "--llm", "stand-in", "--rounds", 2, "--size", 4, *quick]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_round_is_acquired_and_labelled_by_the_model(annotate, seeded, options, exported, server, strategy):
    annotate("run", seeded, *options, "--strategy", strategy)
    chosen = [each for each in exported() if each["round"]]
    assert sorted(each["round"] for each in chosen) == [1] * 4 + [2] * 4
    for each in chosen:
        assert (each["chosen_by"], each["author"], each["name"]) == (strategy, "model", "stand-in")
        assert [(s["start"], s["end"], s["label"]) for s in each["spans"]] == list(server.gold[each["text"]].mentions)


@pytest.mark.parametrize("doubt", [entropy, least_confidence])
def test_one_doubt_counts_once_however_long_its_span(doubt):
    sure, unsure_start, unsure_inside = [1, 0, 0, 0, 0], [0, 0.5, 0, 0.5, 0], [0, 0, 0.5, 0, 0.5]
    one_long = doubt(numpy.array([unsure_start, *[unsure_inside] * 3]))
    assert doubt(numpy.array([sure] * 4)) == 0 < one_long == doubt(numpy.array([unsure_start, *[sure] * 3]))
    assert doubt(numpy.array([unsure_start, sure] * 2)) == pytest.approx(2 * one_long)


def test_without_rules_the_first_round_is_random_and_the_loop_ends_with_the_pool(annotate, examples, options, exported):
    annotate("init", "work", examples / "equipment/labels.toml", examples / "equipment/pool", "--pool-size", 7)
    assert "the pool is used up" in annotate("run", "work", *options, "--rounds", 5)
    assert {(each["round"], each["chosen_by"]) for each in exported()} == {(1, "random"), (2, "entropy")}


@pytest.mark.slow
def test_a_killed_run_ends_as_a_whole_one_does_and_pays_for_no_answer_twice(
    annotate, seeded, options, server, exported
):
    shutil.copytree(seeded, "whole")
    annotate("run", "whole", *options)
    calls = len(server.requests)
    server.requests.clear()
    server.will(*[server.right] * (calls - 2), lambda _: process.kill())
    script = "import sys; from chemu.cli.main import main; main(sys.argv[1:])"
    arguments = map(str, ["annotate", "run", seeded, *options, "--concurrency", 1])
    process = subprocess.Popen([sys.executable, "-c", script, *arguments])
    assert process.wait() != 0
    annotate("run", seeded)
    # Only the question that was never answered is asked again.
    assert len(server.requests) == calls + 1
    assert exported() == exported("whole")


def test_failed_sentences_are_not_learnt_from_and_can_be_retried(annotate, seeded, options, server, exported):
    server.will(*[server.completion("", "length")] * 5)
    assert "round 1 got no usable answer" in annotate("run", seeded, *options, status=1)
    assert [each["spans"] for each in exported() if each["round"]] == [None] * 4
    output = annotate("run", seeded, "--retry-failed")
    assert "round 1: 13 sentences" in output
    assert "1 failed answer" in output
    annotate("run", seeded, "--retry-failed")
    assert json.loads(annotate("status", seeded))["rounds"][1]["model"] == 4


def test_the_key_reaches_the_server_and_no_file_or_message(annotate, seeded, options, server, monkeypatch, caplog):
    key = "sk-made-up-for-this-test"
    monkeypatch.setenv(KEY_VARIABLE, key)
    caplog.set_level("DEBUG")
    server.will((401, {"error": {"message": f"Wrong key {key}"}}))
    output = annotate("run", seeded, *options, "--concurrency", 1, status=1)
    server.will((400, key), server.completion(key), server.completion(key), server.completion(None, refusal=key))
    output += annotate("run", seeded) + annotate("status", seeded)
    output += annotate("run", seeded, "--endpoint", f"{server.url}?key={key}", status=1)
    output += annotate("report", seeded, "--no-prompting", "--endpoint", f"{server.url}?key={key}", status=1)
    assert server.headers[0]["Authorization"] == f"Bearer {key}"
    assert key not in output + caplog.text
    assert not [file for file in Path().rglob("*") if file.is_file() and key.encode() in file.read_bytes()]


def test_there_is_no_default_endpoint(annotate, seeded, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert "there is no default" in annotate("run", seeded, "--llm", "stand-in", status=1)
    assert not server.requests


def test_two_runs_do_not_share_a_folder(annotate, seeded, options):
    with filelock.FileLock(seeded / "lock"):
        assert "another `chemu annotate`" in annotate("run", seeded, *options, status=1)


def test_a_quarter_of_the_simulated_labels_are_wrong_and_none_overlap(demo):
    wrong = total = 0
    for sentence in (sentence for gold in demo for sentence in sentences_of(gold)):
        assert spoiled(sentence, ENTITY_LABELS, 0, 0) == sentence.mentions
        mentions = spoiled(sentence, ENTITY_LABELS, 0.25, 0)
        assert all(one.start < one.end <= other.start for one, other in zip(mentions, mentions[1:], strict=False))
        wrong, total = wrong + len(set(mentions) - set(sentence.mentions)), total + len(mentions)
    assert wrong / total == pytest.approx(0.25, abs=0.04)


def test_a_match_is_counted_at_the_first_round_that_reaches_the_baseline():
    baseline = [(10, 50), (100, 80)]
    assert tokens_to_match([(10, 50), (30, 79.9), (40, 80), (60, 90)], baseline) == 0.4
    assert tokens_to_match([(10, 50), (200, 79)], baseline) is None


def test_a_simulation_compares_with_random_and_goes_on_from_its_folder(annotate, root, quick):
    corpus = root / "corpus/demo"
    arguments = [
        "simulate",
        corpus / "train",
        corpus / "dev",
        "out",
        "--rounds",
        1,
        "--size",
        4,
        "--repeats",
        2,
        *quick,
    ]
    output = annotate(*arguments, "--strategies", "entropy")
    rows = json.loads(Path("out/simulation.json").read_text())["rows"]
    assert [(row["noise"], row["strategy"]) for row in rows] == [
        (n, s) for n in (0, 0.25) for s in ("entropy", "random")
    ]
    assert len({str([curve[0] for curve in row["curve_by_seed"]]) for row in rows}) == 1
    assert all(row["curve"][0][0] < row["curve"][1][0] for row in rows)
    assert Path("out/simulation.html").read_text().count("<svg") == 2
    assert annotate(*arguments, "--strategies", "entropy") == output


def test_self_training_changes_the_student_and_stores_none_of_its_labels(annotate, seeded, quick, exported):
    weights = Path(seeded, "pipeline/context_ner/model")
    annotate("train", seeded, *quick)
    plain, labels = weights.read_bytes(), exported()
    annotate("train", seeded, "--self-train")
    assert weights.read_bytes() != plain
    assert exported() == labels
    annotate("train", seeded, "--no-self-train")
    assert weights.read_bytes() == plain


def test_a_failed_answer_does_not_come_back_from_brat_as_no_entities(annotate, seeded, options, server, exported):
    server.will(server.completion("", "length"))
    annotate("run", seeded, *options, "--rounds", 1)
    annotate("export", seeded, "brat")
    annotate("import", seeded, "brat", "--all-checked")
    assert [each["spans"] for each in exported() if each["failure"]] == [None]
    annotate("import", seeded, "brat/unanswered", "--all-checked")
    assert {each["author"] for each in exported() if each["round"] == 1} == {"person"}


def test_a_local_server_gets_its_own_key_alone_and_no_proxy_gets_anything(
    annotate, seeded, options, server, monkeypatch
):
    with type(server)() as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer foreign\nX-Secret: foreign")
        monkeypatch.setenv(KEY_VARIABLE, "own-key-0123")
        annotate("run", seeded, *options, "--rounds", 1, "--timeout", 5, "--retries", 0)
    assert server.headers[0]["Authorization"] == "Bearer own-key-0123"
    assert "foreign" not in str(server.headers[0])
