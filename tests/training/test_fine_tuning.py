import json
import random
import subprocess
import sys

import pytest
import spacy
from spacy.training import Example

from chemu import results
from chemu.training import fine_tuning
from chemu.training.assembly import f1_scores, predictions
from chemu.training.augmentation import swap_names
from chemu.training.corpus import gold_doc, write_corpus


@pytest.mark.parametrize("variants", [(), ("crf",), ("bilstm-crf",), ("span",), ("line",)])
def test_each_tagger_learns_and_survives_saving(train_tiny, demo, variants):
    run = train_tiny(*variants)
    assert min(f1_scores(predictions(spacy.load(run / "model"), demo[:4])).values()) > 70


def test_solid_markers_learn(train_tiny):
    model = "components.relations.model"
    small = {"components.relations.reach": 4, f"{model}.fill": 0, f"{model}.near": 2}
    run = train_tiny("relations-only", "solid-markers", epochs=20, **small)
    assert max(epoch["events_f"] for epoch in fine_tuning.progress(run)) > 0.6


def test_a_killed_run_goes_on_from_its_last_epoch(train_tiny, monkeypatch, capsys):
    def save_then_die(nlp, folder):
        save(nlp, folder)
        if folder.name == "epoch-3":
            raise KeyboardInterrupt

    save = fine_tuning.save_pipeline
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fine_tuning, "save_pipeline", save_then_die)
        train_tiny(epochs=4)
    capsys.readouterr()
    run = train_tiny(epochs=4)
    assert [line.split(", ")[1][:7] for line in capsys.readouterr().out.splitlines()] == ["epoch 3", "epoch 4"]
    assert len(fine_tuning.progress(run)) == 4
    assert sorted(path.name for path in run.iterdir() if path.is_dir()) == ["model"]


def test_swapped_names_keep_their_labels_and_events(nlp, demo):
    random.seed(0)
    examples = [Example(nlp.make_doc(gold.text), gold_doc(nlp.make_doc(gold.text), gold)) for gold in demo]
    (batch,) = swap_names(size=len(demo), labels=["SOLVENT"], rate=1.0)(examples)
    solvents = {span.text for example in examples for span in example.reference.ents if span.label_ == "SOLVENT"}
    assert sum(new.text != old.text for new, old in zip(batch, examples, strict=True)) > len(demo) / 2
    for new, old in zip(batch, examples, strict=True):
        assert new.predicted.text == new.reference.text
        assert len(results.get_links(new.reference)) == len(results.get_links(old.reference))
        for now, before in zip(new.reference.ents, old.reference.ents, strict=True):
            assert now.text in (solvents if before.label_ == "SOLVENT" else [before.text])


@pytest.mark.slow
@pytest.mark.parametrize("config", ["base", "fine-tune"])
def test_plain_spacy_train_and_evaluate(tmp_path, root, demo, tiny_encoder, config):
    data = tmp_path / "demo.spacy"
    write_corpus(demo[:4], data)
    settings = {"paths.train": data, "paths.dev": data, "training.max_steps": 2, "training.eval_frequency": 2}
    if config == "base":
        settings |= {"paths.encoder": tiny_encoder, "training.max_steps": 60, "training.eval_frequency": 60}
        settings |= {
            "training.optimizer.learn_rate.initial_rate": 0.003,
            "training.optimizer.learn_rate.warmup_steps": 2,
        }
    options = [f"--{name}={value}" for name, value in settings.items()]
    subprocess.run(
        [sys.executable, "-m", "spacy", "train", root / f"configs/{config}.cfg", "-o", tmp_path, *options], check=True
    )
    scores = tmp_path / "scores.json"
    subprocess.run([sys.executable, "-m", "spacy", "evaluate", tmp_path / "model-best", data, "-o", scores], check=True)
    figures = json.loads(scores.read_text())
    assert figures["ents_f"] > 0.5
    assert figures["events_f"] > 0.3
