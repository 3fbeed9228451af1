import json
import shutil
import subprocess
import sys
from dataclasses import asdict, replace

import numpy
import pytest
import torch
from safetensors.torch import load_file
from thinc.api import Config
from transformers import AutoTokenizer

from chemu.training.mix_review import NOT_MASKED, MixReview
from chemu.training.post_training import PostTraining, checkpoints, post_train, prepare


@pytest.fixture
def settings(root, tiny_encoder):
    """The paper's, made small."""
    paper = PostTraining(**Config().from_disk(root / "configs/profiles/paper.cfg")["post_training"])
    small = {"steps": 6, "warmup": 1, "batch": 8, "device_batch": 2, "checkpoint_every": 3, "learn_rate": 0.01}
    return replace(paper, encoder=tiny_encoder, length=64, **small)


@pytest.fixture
def texts(root):
    return root / "corpus/demo/domain.txt", root / "corpus/demo/rehearsal.txt"


def test_each_epoch_has_all_domain_text_and_a_fresh_share_of_the_rehearsal_text(tmp_path, tiny_encoder):
    numpy.arange(100, 120, dtype="int32").repeat(18).tofile(tmp_path / "domain")
    numpy.arange(200, 250, dtype="int32").repeat(18).tofile(tmp_path / "rehearsal")
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    mix = MixReview(
        tmp_path / "domain", tmp_path / "rehearsal", tokenizer, share=0.3, length=20, masked=0.15, size=70, seed=0
    )
    first, second = (sorted(mix.block(index)[0] for index in range(start, start + 35)) for start in (0, 35))
    assert first[:20] == second[:20] == list(range(100, 120))
    assert len(set(first[20:])) == 15
    assert first[20:] != second[20:]
    labels = mix[0]["labels"]
    assert labels[labels != NOT_MASKED].tolist() == [mix.block(0)[0]] * 3


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tmp_path, settings, texts):
    settings = replace(settings, deepspeed="", vocabulary=500)
    prepare(settings, *texts, tmp_path)
    post_train(settings, tmp_path)
    unbroken = {name: tensor.clone() for name, tensor in load_file(tmp_path / "checkpoint-6/model.safetensors").items()}
    # As a kill in the middle of saving leaves it.
    (tmp_path / "checkpoint-6/trainer_state.json").write_text('{"global_')
    (tmp_path / "checkpoint-6/model.safetensors").unlink()
    assert checkpoints(tmp_path) == [tmp_path / "checkpoint-3"]
    post_train(settings, tmp_path)
    resumed = load_file(tmp_path / "checkpoint-6/model.safetensors")
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)
    assert len(AutoTokenizer.from_pretrained(tmp_path / "checkpoint-6")) == 500


@pytest.mark.slow
def test_deepspeed_with_two_processes(tmp_path, root, settings, texts):
    configs = shutil.copytree(root / "configs", tmp_path / "configs")
    Config({"data": {}, "post_training": asdict(settings)}).to_disk(configs / "profiles/small.cfg")
    command = [sys.executable, root / "scripts/step.py", "post-train", "--profile=small", "--processes=2"]
    command += [f"--domain_text={texts[0]}", f"--rehearsal_text={texts[1]}"]
    subprocess.run(command, cwd=tmp_path, check=True)
    (last,) = tmp_path.glob("runs/small/post-training-*/checkpoint-6")
    assert len(list(last.glob("global_step6/*optim_states.pt"))) == 2
    losses = [row["loss"] for row in json.loads((last / "trainer_state.json").read_text())["log_history"]]
    assert losses[-1] < losses[0]

    unbroken = {name: tensor.clone() for name, tensor in load_file(last / "model.safetensors").items()}
    shutil.rmtree(last)
    subprocess.run(command, cwd=tmp_path, check=True)
    assert all(torch.equal(tensor, unbroken[name]) for name, tensor in load_file(last / "model.safetensors").items())
