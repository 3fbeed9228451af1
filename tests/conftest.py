from pathlib import Path

import pytest
import spacy
import torch
import transformers

from chemu.formats.brat import read_brat
from chemu.training.fine_tuning import Stage, fine_tune
from chemu.training.vocabulary import learn_vocabulary

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def nlp():
    """The shipped pipeline."""
    return spacy.load("en_chemu_trf")


@pytest.fixture(scope="session")
def demo():
    return read_brat(ROOT / "corpus/demo/train")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, demo):
    """The folder of an untrained BERT that learns in seconds and needs no download."""
    folder = tmp_path_factory.mktemp("encoder")
    tokenizer = learn_vocabulary((gold.text for gold in demo), 900)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokenizer), hidden_size=48, num_hidden_layers=1, num_attention_heads=2, intermediate_size=64
    )
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def train_tiny(tmp_path_factory, tiny_encoder, demo):
    """Fits the tiny encoder to four demo texts, once for each set of arguments, and returns the run's folder."""
    runs = tmp_path_factory.mktemp("runs")

    def train(*variants, epochs=15, encoder=tiny_encoder, **overrides):
        plain = {"training.batcher.rate": 0.0}
        stage = Stage(epochs=epochs, learn_rate=0.002, batch=1, variants=variants, overrides=plain | overrides)
        return fine_tune(
            "tiny", stage, encoder=encoder, train=demo[:4], dev=demo[:4], configs=ROOT / "configs", runs=runs
        )

    return train
