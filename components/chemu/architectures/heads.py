"""Taggers and the packed pair scorer, which listen to the `transformer` component.

A head answers questions about tokens with probabilities. In training the questions carry their answers, and the
head returns its loss on each: a CRF's gradient does not follow from probabilities alone.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy
import torch
from spacy import registry
from spacy.tokens import Doc
from spacy_transformers.layers import TransformerListener
from thinc.api import Model, torch2xp, xp2torch

from chemu.architectures.shim import ModuleShim
from chemu.architectures.windowed_encoder import transformer_data
from chemu.layers.packed_markers import PackedMarkers
from chemu.layers.taggers import CRFTagger, LinearTagger, SpanTagger
from chemu.text.passages import Passage

# A head starts from nothing, so it learns this much faster than the pretrained encoder below it.
_TAGGER_PACE, _PAIR_PACE = 8.0, 2.5


class Question(NamedTuple):
    """About the Doc's `tokens`, which lie in `passage`. `features` are the head's further inputs."""

    passage: Passage
    tokens: numpy.ndarray
    features: dict[str, numpy.ndarray]
    gold: numpy.ndarray | None = None


Questions = list[tuple[Doc, list[Question]]]
# It is initialised with the counts that shape it, as `Y`: `labels` for a tagger, `types` and `classes` for pairs.
# It returns an array for each question of each Doc.
Head = Model[Questions, Any]


def _head(name: str, build: Callable[..., torch.nn.Module], upstream: str, pace: float = _TAGGER_PACE) -> Head:
    return Model(
        name, _forward, init=_initialize, layers=[TransformerListener(upstream)], shims=[ModuleShim(build, pace=pace)]
    )


@registry.architectures("chemu.LinearTagger.v1")
def linear_tagger(*, upstream: str = "*") -> Head:
    return _head("linear_tagger", LinearTagger, upstream)


@registry.architectures("chemu.CRFTagger.v1")
def crf_tagger(*, lstm_width: int = 0, upstream: str = "*") -> Head:
    return _head("crf_tagger", partial(CRFTagger, lstm_width=lstm_width), upstream)


@registry.architectures("chemu.SpanTagger.v1")
def span_tagger(*, longest: int = 8, hidden: int = 256, upstream: str = "*") -> Head:
    return _head("span_tagger", partial(SpanTagger, longest=longest, hidden=hidden), upstream)


@registry.architectures("chemu.PackedMarkers.v1")
def packed_markers(*, hidden: int = 128, depth: int = 1, upstream: str = "*") -> Head:
    return _head("packed_markers", partial(PackedMarkers, hidden=hidden, depth=depth), upstream, _PAIR_PACE)


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    shim: Any = model.shims[0]
    if not model.layers[0].has_dim("nO"):
        raise ValueError(f"{model.name} needs a 'transformer' component before it in the pipeline.")
    shim.create(width=model.layers[0].get_dim("nO"), **Y)


@contextmanager
def _one_thread() -> Iterator[None]:
    """A head's tensors are small, and torch's threads would spin on cores that the encoder is using."""
    if threading.current_thread() is not threading.main_thread():
        # New threads inherit the count that was set last.
        yield
        return
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@_one_thread()
def _forward(model: Model, batch: Questions, is_train: bool) -> tuple[list[list[numpy.ndarray]], Callable[[Any], Any]]:
    shim: Any = model.shims[0]
    head, device = shim.in_mode(is_train), shim.device
    docs = [doc for doc, _ in batch]
    if is_train:
        encodings, backprop_encodings = model.layers[0].begin_update(docs)
    else:
        # The listener would hand out zeros for a missing encoding.
        encodings = [getattr(doc._, "trf_data", None) for doc in docs]
    answers: list[list[numpy.ndarray]] = []
    gradients = []
    for (_, questions), encoding in zip(batch, encodings, strict=True):
        answers.append([])
        if encoding is None:
            raise ValueError(f"{model.name} has no token vectors: the 'transformer' component must run before it.")
        if not encoding.tensors:
            continue
        table = xp2torch(encoding.tensors[0]).requires_grad_(is_train)
        lengths = encoding.align.lengths
        rows = numpy.cumsum(lengths) - 1
        for _, tokens, features, gold in questions:
            if not lengths[tokens].all():
                raise ValueError("doc.spans['procedures'] changed after the 'transformer' component had run.")
            with torch.set_grad_enabled(is_train):
                vectors = table[0][rows[tokens]].float()
                inputs = {name: torch.as_tensor(values, device=device) for name, values in features.items()}
                if is_train:
                    answer = head.loss(vectors, torch.as_tensor(gold, device=device), **inputs)
                    (answer / sum(map(len, docs))).backward()
                else:
                    answer = head(vectors, **inputs)
            answers[-1].append(answer.detach().cpu().numpy())
        if is_train:
            gradient = torch.zeros_like(table) if table.grad is None else table.grad
            gradients.append(transformer_data(torch2xp(gradient), encoding.align))
    return answers, lambda _: backprop_encodings(gradients)
