import json
import shlex
import sys
from pathlib import Path
from runpy import run_path

import pytest
import spacy
from weasel.util import load_project_config

from chemu.annotation.project import Project
from chemu.annotation.store import Store
from chemu.schema import Mention
from chemu.training.packaging import load_wheel


def needs(model):
    return pytest.mark.skipif(not spacy.util.is_package(model), reason=f"needs the spaCy pipeline {model}")


def f1_by_method(work):
    methods = json.loads((work / "report.json").read_text())["methods"]
    return {row["method"]: row["scores"] and row["scores"]["f1"] for row in methods}


@pytest.fixture
def workflow(root, tmp_path, monkeypatch):
    """Runs the scripts of project.yml's `annotate` workflow, in this process."""

    def run(**variables):
        overrides = {f"vars.{name}": str(value) for name, value in (variables | {"runs": tmp_path}).items()}
        project = load_project_config(root, overrides=overrides)
        scripts = {command["name"]: command["script"] for command in project["commands"]}
        monkeypatch.chdir(root)
        for name in project["workflows"]["annotate"]:
            for _, *arguments in map(shlex.split, scripts[name]):
                monkeypatch.setattr(sys, "argv", arguments)
                run_path(arguments[0])

    return run


@pytest.mark.slow
def test_the_workflow_teaches_equipment_beside_the_shipped_pipeline(workflow, server, nlp, tmp_path):
    workflow(endpoint=server.url, llm="stand-in", annotate="rounds=2 size=18 min-steps=60")
    work = tmp_path / "annotation/equipment"
    scores = f1_by_method(work)
    assert scores["Prompting alone"] == 100
    assert all(40 < scores[method] <= 100 for method in ("Rules alone", "Student", "Full supervision")), scores
    assert (work / "report.html").read_text().count("<circle") == 3

    student = load_wheel(work / "dist/en_equipment-1.0.0-py3-none-any.whl")
    assert student.meta["license"] == nlp.meta["license"]
    doc = nlp("Aniline (0.93 g) was added from a dropping funnel over 20 min. The solution was cooled in an ice bath.")
    doc.spans["equipment"] = [doc.char_span(*Mention.of(span)) for span in student(doc.text).ents]
    assert [span.text for span in doc.spans["equipment"]] == ["dropping funnel", "ice bath"]
    assert "Aniline" in [span.text for span in doc.ents]


@pytest.mark.parametrize("encoder", ["--no-fine-tune", "--fine-tune"])
def test_the_saved_pipeline_is_the_student_that_was_scored(annotate, examples, quick, encoder):
    annotate("init", "work", examples / "equipment/labels.toml")
    annotate("import", "work", examples / "equipment/pool")
    annotate("train", "work", *quick, encoder, "--epochs", 8, "--lstm-width", 24)
    project = Project(Store(Path("work")), {})
    sentences = [item.labelled for item in project.store.labelled(0)]
    student, texts = project.trainer.train(sentences), [each.text for each in sentences]
    wanted = [
        text[start:end] for text, found in zip(texts, student.predict(texts), strict=True) for start, end, _ in found
    ]
    saved = spacy.load("work/pipeline")
    found = [span.text for span in saved(" ".join(texts)).ents]
    # Its weights are saved in half precision.
    assert len(set(wanted)) > 15
    assert len(set(found) ^ set(wanted)) <= 2
    assert saved("").ents == saved(" \n").ents == ()
    start, end = (nlp.get_pipe("transformer").model.to_bytes() for nlp in (project.trainer.encoder.nlp, saved))
    assert (start == end) == (encoder == "--no-fine-tune")


@pytest.mark.parametrize(("encoder", "layers"), [("--no-fine-tune", 3), ("--fine-tune", 6)])
def test_only_a_frozen_student_leaves_out_the_shipped_encoders_upper_layers(annotate, examples, encoder, layers):
    annotate("init", "work", examples / "equipment/labels.toml")
    annotate("import", "work", examples / "equipment/pool")
    annotate("train", "work", encoder, "--epochs", 6, "--min-steps", 0)
    saved = spacy.load("work/pipeline")
    assert len(saved.get_pipe("transformer").model.shims[0].module.encoder.network.encoder.layer) == layers
    assert "dropping funnel" in [span.text for span in saved("It was added from a dropping funnel.").ents]


def test_a_report_needs_held_out_labels_and_shows_users_text_as_text(annotate, seeded, examples, quick):
    assert "needs held-out sentences" in annotate("report", seeded, *quick, status=1)
    Path("labels.toml").write_text('[labels]\nEQUIPMENT = "<b>apparatus</b>"')
    annotate("init", seeded, "labels.toml")
    annotate("import", seeded, examples / "equipment/held-out", "--held-out")
    assert "no --endpoint was given" in annotate("report", seeded, *quick)
    assert [method for method, f1 in f1_by_method(seeded).items() if f1 is not None] == ["Rules alone", "Student"]
    assert "&lt;b&gt;apparatus" in (seeded / "report.html").read_text()


@needs("en_core_web_sm")
def test_the_english_parser_finds_what_a_flask_is_fitted_with(annotate, seeded, examples, exported):
    annotate("seed", seeded, examples / "equipment/parsed-rules.jsonl", "--parser", "en_core_web_sm")
    assert {"mechanical stirrer", "reflux condenser"} <= {span["text"] for each in exported() for span in each["spans"]}


@pytest.mark.slow
@needs("zh_core_web_sm")
def test_the_chinese_example_on_multilingual_bert(annotate, examples, server, exported):
    """Downloads the encoder, of 700 MB."""
    task, work = examples / "science-zh", Path("work")
    annotate("init", work, task / "labels.toml", task / "pool")
    annotate("import", work, task / "held-out", "--held-out", "--labelled-by-model", "example")
    annotate("seed", work, task / "parsed-rules.jsonl", "--parser", "zh_core_web_sm", "--seeds", 10)
    assert len({span["label"] for each in exported() if each["author"] == "rule" for span in each["spans"]}) == 6
    options = "--model google-bert/bert-base-multilingual-cased --llm stand-in --rounds 1 --size 60 --min-steps 80"
    output = annotate("run", work, "--endpoint", server.url, *options.split())
    assert server.requests[-1]["messages"][0]["content"].startswith("你是")
    assert float(output.partition("round 1")[2].partition("F1 ")[2].split()[0]) > 40
    doc = spacy.load(work / "pipeline")("该中心发布了全球土壤微生物基因组数据库。会议于本周二在首都举行。")
    assert {len(token) for token in doc} == {1}
    assert [(span.text, span.label_) for span in doc.ents] == [("全球土壤微生物基因组数据库", "DATABASE")]
