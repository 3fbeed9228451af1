import copy
import os
import subprocess
import sys

import numpy
import pytest
import spacy
import torch
import transformers
from spacy.training import Example

from chemu.layers.encoder import Encoder
from chemu.training.corpus import gold_doc
from chemu.training.fine_tuning import update

SHAPE = {"vocab_size": 50, "hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
SPECIAL = {"pad_token_id": 1, "bos_token_id": 2, "eos_token_id": 3, "cls_token_id": 2, "sep_token_id": 3}


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 0.003), ("bf16", 0.15), ("int8", 0.2)])
@pytest.mark.parametrize("kind", ["bert", "roberta", "modernbert"])
def test_any_encoder_predicts_what_its_network_does_in_fp32(kind, precision, tolerance):
    torch.manual_seed(0)
    network = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **SHAPE, **SPECIAL))
    for weights in network.parameters():
        weights.data += 0.1 * torch.randn_like(weights)
    encoder = Encoder(network, first_id=2, last_id=3, mask_id=4).eval()
    encoder.precision = precision
    windows = [numpy.random.default_rng(length).integers(5, 50, length) for length in (1, 30, 300)]
    with torch.no_grad():
        for ids, vectors in zip(windows, encoder(windows), strict=True):
            assert torch.allclose(vectors, network(torch.tensor([[2, *ids, 3]]))[0][0, 1:-1], atol=tolerance)
        assert torch.equal(copy.deepcopy(encoder)(windows)[1], encoder(windows)[1])


def test_a_failed_call_leaves_the_next_one_working():
    network = transformers.AutoModel.from_config(transformers.AutoConfig.for_model("bert", **SHAPE))
    encoder = Encoder(network, first_id=2, last_id=3, mask_id=4).eval()
    (before,) = encoder([numpy.arange(9)])
    with pytest.raises(ValueError, match="at most 512"):
        encoder([numpy.full(600, 5)])
    assert torch.equal(encoder([numpy.arange(9)])[0], before)


def test_the_base_config_trains_an_encoder_of_another_family(train_tiny, tiny_encoder, tmp_path, demo):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
    tokenizer.save_pretrained(tmp_path)
    config = transformers.AutoConfig.for_model("modernbert", **SHAPE | {"vocab_size": len(tokenizer)}, **SPECIAL)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    assert spacy.load(train_tiny(encoder=str(tmp_path), epochs=6) / "model")(demo[0].text).ents


def test_predictions_follow_an_update(demo):
    nlp = spacy.load("en_chemu_trf", enable=["transformer", "context_ner", "relations"])
    text = demo[0].text
    before = nlp(text)._.trf_data.tensors[0]
    optimizer = nlp.resume_training()
    optimizer.learn_rate = 0.001
    update(nlp, [Example(nlp.make_doc(text), gold_doc(nlp.make_doc(text), demo[0]))], optimizer)
    assert abs(nlp(text)._.trf_data.tensors[0] - before).mean() > 0.01


def test_the_runtime_sends_no_usage_report(tmp_path):
    """Run as on a user's machine, with every attempt at a connection caught before it is made."""
    script = """
import os, sys
def guard(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect", "urllib.Request"):
        print(event, arguments, flush=True)
        os._exit(1)
sys.addaudithook(guard)
import spacy
print(len(spacy.load("en_chemu_trf")("The mixture was stirred for 2 h.").ents))
"""
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (run.stdout, run.stderr, run.returncode) == ("2\n", "", 0)
    assert not list(tmp_path.iterdir())
