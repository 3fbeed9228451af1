import json
import shutil
import zipfile
from dataclasses import replace

import pytest
from thinc.api import Config

from chemu.formats.blurb import read_blurb
from chemu.training import comparison, folds, packaging, selection, steps
from chemu.training.assembly import assemble, predictions
from chemu.training.fine_tuning import Stage
from chemu.training.project import Project


@pytest.fixture
def project(tmp_path, root, tiny_encoder, monkeypatch):
    """The demo profile, with the tiny encoder and one epoch."""
    monkeypatch.chdir(root)
    configs = shutil.copytree(root / "configs", tmp_path / "configs")
    profile = Config().from_disk(configs / "profiles/demo.cfg")
    profile["post_training"]["encoder"] = tiny_encoder
    profile["selection"]["epochs"] = profile["stages"]["joint"]["epochs"] = 1
    profile.to_disk(configs / "profiles/demo.cfg")
    return Project(profile="demo", data={}, configs=configs, runs=tmp_path / "runs")


def test_blurb_readers(blurb):
    def links(name):
        (gold,), _ = read_blurb(blurb)[name]
        return [(gold.text[a.start : a.end], gold.text[b.start : b.end], label) for a, b, label in gold.links]

    tagged, untagged = read_blurb(blurb)["BC2GM"][0]
    assert [tagged.text[start:end] for start, end, _ in tagged.mentions] == ["zinc oxide", "tin"]
    assert (untagged.text, untagged.mentions) == ("None here", [])
    assert links("ChemProt") == [("Caffeine", "PDE4", "CPR:4")]
    assert links("DDI") == [("Aspirin", "warfarin", "effect")]
    assert links("GAD") == [("@GENE$", "@DISEASE$", "ASSOCIATED")]


def test_folds_hold_out_each_text_once_with_its_copies(demo):
    texts = [*demo, replace(demo[0], id="copy")]
    splits = list(folds.split(texts, 5))
    assert sorted(gold.id for _, held_out in splits for gold in held_out) == sorted(gold.id for gold in texts)
    assert not any({gold.text for gold in train} & {gold.text for gold in held_out} for train, held_out in splits)


@pytest.mark.parametrize("name", ["chemu", "domain_text", "rehearsal_text", "blurb"])
def test_a_wrong_path_stops_the_run_at_the_start(project, name):
    project.data[name] = "no/such/place"
    with pytest.raises(ValueError, match=f"vars.{name} is no/such/place"):
        steps.check(project)


def test_an_encoder_that_cannot_be_had_stops_the_run_at_the_start(project, tmp_path):
    project.settings["stages"]["joint"]["encoder"] = str(tmp_path / "missing")
    with pytest.raises(ValueError, match="missing cannot be loaded or downloaded"):
        steps.check(project)


def test_a_pipeline_cannot_take_the_name_of_the_library(nlp, tmp_path):
    with pytest.raises(ValueError, match="would uninstall"):
        packaging.build_wheel(nlp, "chemu_trf", tmp_path)


@pytest.mark.slow
def test_whole_workflow_and_a_second_run_that_trains_nothing(project, blurb):
    project.data["blurb"] = str(blurb)
    project.settings["selection"]["every"] = 8
    training = (steps.check, steps.convert, steps.post_train, selection.select, steps.train_folds, steps.ensemble)
    for step in (*training, steps.rules, steps.evaluate, steps.package):
        step(project)
    chosen = json.loads((project.post_training_folder / "selection.json").read_text())
    assert len(chosen["f1"]["checkpoint-8"]) == 10
    assert project.encoder().endswith("checkpoint-8")
    (wheel,) = (project.folder / "dist").iterdir()
    assert len(packaging.load_wheel(wheel).get_pipe("ensemble").members) == 1
    with zipfile.ZipFile(wheel) as archive:
        assert b"Requires-Dist: en_chemu_trf" in archive.read("en_chemu_demo-1.0.0.dist-info/METADATA")
        assert not [name for name in archive.namelist() if str(project.runs).encode() in archive.read(name)]

    def trained_files():
        folders = (project.folder / "models", *project.post_training_folder.glob("checkpoint-*"))
        return {file: file.stat().st_mtime_ns for folder in folders for file in folder.rglob("*")}

    before = trained_files()
    for step in training:
        step(project)
    assert trained_files() == before


@pytest.mark.slow
def test_every_paper_config_takes_a_step_with_a_small_encoder(project, tiny_encoder, demo):
    paper = replace(project, profile="paper")
    paper.settings["post_training"]["encoder"] = tiny_encoder
    short = demo[:1]
    nlp = paper.train_model("paper", paper.stages(epochs=1, encoder=tiny_encoder), short, short)
    assert nlp.config["components"]["relations"]["model"]["@architectures"] == "chemu.SolidMarkers.v1"
    assert predictions(assemble(nlp, short), short)[0][0].text == short[0].text

    chosen = {name: value for name, value in paper.settings["selection"].items() if name != "every"}
    baseline = paper.settings["ablations"]["baseline"]
    variants = [baseline | {"variants": ["paper", name]} for name in ("crf", "bilstm-crf", "span", "line")]
    for settings in (chosen, baseline, *variants):
        run = paper.fine_tune("paper", Stage(**settings | {"epochs": 1}), tiny_encoder, short, short)
        assert (run / "model").exists()


@pytest.mark.slow
def test_distillation_and_a_second_run_that_trains_nothing(project):
    for member in project.settings["teacher"].values():
        member.update(epochs=3, learn_rate=0.003)
    project.settings["students"]["small"].update(layers=[0], heads=1, feed_forward=16, epochs=3, learn_rate=0.003)
    workflow = (steps.convert, steps.teach, steps.label, steps.distil, steps.adopt_student, steps.evaluate)
    for step in workflow:
        step(project)
    assert json.loads((project.folder / "scores.json").read_text())["exact_f1"]["entity"] > 20
    nlp = project.load_pipeline()
    assert nlp.get_pipe("transformer").model.shims[0].module.encoder.network.config.intermediate_size == 16
    assert nlp.get_pipe("context_ner").cfg["calibration"] != [1, 0]
    comparison.compare(project)
    compared = json.loads((project.folder / "comparison.json").read_text())
    assert compared["models"].keys() >= {"member crf", "teacher", "student small", "pipeline fp32"}
    assert all(0 <= each["share_right"] <= 1 for each in compared["reliability"])

    def trained_files():
        folders = (project.folder / name for name in ("models", "taught", "encoders"))
        return {file: file.stat().st_mtime_ns for folder in folders for file in folder.rglob("*")}

    before = trained_files()
    assert sum(file.parent.name == "taught" for file in before) == 2
    for step in workflow:
        step(project)
    assert trained_files() == before


@pytest.mark.parametrize("setting", ["parent", "student"])
def test_a_mistyped_model_stops_the_run_at_the_start(project, setting):
    project.settings["distillation"][setting] = "typo"
    with pytest.raises(ValueError, match="has no 'typo'"):
        steps.check(project)


def test_an_unknown_student_is_named(project):
    with pytest.raises(ValueError, match="has no 'huge'. Choose from small"):
        steps.distil(project, ["huge"])
