"""The encoder that a student starts from, and its vectors, which are computed once and kept on disk."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import to_numpy
from tqdm import tqdm

from chemu.annotation.sentences import token_bounds
from chemu.formats.limits import MAX_CHARACTERS
from chemu.layers.networks import is_plain_bert
from chemu.text.passages import procedure_passages

_ARCHITECTURE = "chemu.WindowedEncoder.v1"


def _is_pipeline(model: str) -> bool:
    return (Path(model) / "config.cfg").exists() or model in spacy.util.get_installed_models()


def _drop_upper_layers(shim: Any) -> None:
    """A trained pipeline's upper layers keep little but its own labels, and frozen they cannot learn others."""
    network = shim.module.encoder.network
    if is_plain_bert(network.config):
        network.config.num_hidden_layers = kept = max(1, network.config.num_hidden_layers // 2)
        network.encoder.layer = network.encoder.layer[:kept]
        shim.cfg["config"] = network.config.to_json_string()


def encoder_pipeline(model: str, language: str, *, frozen: bool) -> Language:
    """A pipeline with only a `transformer`: a Hugging Face encoder, or a copy of another pipeline's."""
    settings = {
        "tokenizer": {"@tokenizers": "chemu.Tokenizer.v1"},
        "after_creation": {"@callbacks": "chemu.max_length.v1", "characters": MAX_CHARACTERS},
        "batch_size": 32,
    }
    nlp = spacy.blank(language, config={"nlp": settings})
    transformer: Any
    if _is_pipeline(model):
        source = spacy.load(model)
        config = source.config.interpolate()["components"].get("transformer", {})
        if not config.get("model", {}).get("@architectures", "").startswith("chemu."):
            raise ValueError(f"--model {model}: this pipeline has no 'transformer' component on {_ARCHITECTURE}")
        transformer = nlp.add_pipe("transformer", config={"model": config["model"]})
        transformer.model.from_bytes(source.get_pipe("transformer").model.to_bytes())  # type: ignore[attr-defined]
        if frozen:
            _drop_upper_layers(transformer.model.shims[0])
        nlp.meta["license"] = source.meta["license"]
        return nlp
    transformer = nlp.add_pipe("transformer", config={"model": {"@architectures": _ARCHITECTURE, "name": model}})
    try:
        transformer.model.initialize()
    except (OSError, ValueError) as error:
        raise ValueError(f"--model {model} is neither a pipeline nor an encoder that can be loaded: {error}") from None
    return nlp


def read_tokens(doc: Doc) -> numpy.ndarray:
    """The indices of the tokens that get a vector and a tag."""
    return numpy.concatenate([numpy.zeros(0, "int64"), *(passage.tokens for passage in procedure_passages(doc))])


class Encoded(NamedTuple):
    """A row for each token that is read: its start and end in the text, and its vector."""

    bounds: numpy.ndarray
    vectors: numpy.ndarray


class FrozenEncoder:
    """`cache` is a file that may be deleted at any time between runs."""

    def __init__(self, model: str, language: str, cache: Path) -> None:
        self.model, self.language, self._cache = model, language, cache
        self.nlp = encoder_pipeline(model, language, frozen=True)
        self._transformer: Any = self.nlp.get_pipe("transformer")
        self._encoded: dict[str, Encoded] = {}
        self._means: dict[str, numpy.ndarray] = {}

    @property
    def width(self) -> int:
        return self._transformer.model.get_dim("nO")

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(version("en_chemu_trf").encode())
        for name, weights in self._transformer.model.shims[0].module.state_dict().items():
            digest.update(name.encode() + weights.cpu().numpy().tobytes())
        return digest.hexdigest()[:16]

    def _as_bytes(self, doc: Doc) -> tuple[bytes, bytes]:
        bounds = numpy.array(token_bounds(doc), "int32")[read_tokens(doc)]
        return bounds.tobytes(), to_numpy(doc._.trf_data.tensors[0]).astype("float16").tobytes()

    def _load(self, texts: list[str]) -> None:
        with closing(sqlite3.connect(self._cache)) as database:
            table = f"encoder_{self.fingerprint}"
            database.execute(f"CREATE TABLE IF NOT EXISTS {table} (text TEXT PRIMARY KEY, bounds BLOB, vectors BLOB)")
            known = {text for (text,) in database.execute(f"SELECT text FROM {table}")}
            new = [text for text in texts if text not in known]
            with tqdm(new, "encoding", unit=" sentences", disable=None, leave=False, delay=2) as progress:
                for batch in spacy.util.minibatch(progress, 256):
                    docs = self._transformer.pipe(map(self.nlp.make_doc, batch))
                    rows = [(text, *self._as_bytes(doc)) for text, doc in zip(batch, docs, strict=True)]
                    with database:
                        database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", rows)
            for text in texts:
                ((bounds, vectors),) = database.execute(f"SELECT bounds, vectors FROM {table} WHERE text = ?", (text,))
                self._encoded[text] = Encoded(
                    numpy.frombuffer(bounds, "int32").reshape(-1, 2),
                    numpy.frombuffer(bytearray(vectors), "float16").reshape(-1, self.width),
                )

    def __call__(self, texts: Sequence[str]) -> list[Encoded]:
        if missing := [text for text in dict.fromkeys(texts) if text not in self._encoded]:
            self._load(missing)
        return [self._encoded[text] for text in texts]

    def directions(self, texts: Sequence[str]) -> numpy.ndarray:
        """Each text's mean vector, of length 1: the product of two is their cosine."""
        for text, (_, vectors) in zip(texts, self(texts), strict=True):
            if text not in self._means:
                total = vectors.sum(axis=0, dtype="float32")
                self._means[text] = total / max(float(numpy.linalg.norm(total)), 1e-9)
        return numpy.array([self._means[text] for text in texts], "float32").reshape(-1, self.width)
