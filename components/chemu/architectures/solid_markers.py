"""The paper's relation model: an encoder of its own reads each pair apart, with typed markers in the text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy
import torch
from spacy import registry
from thinc.api import Model
from torch.nn.functional import cross_entropy

from chemu.architectures import pretrained
from chemu.architectures.heads import Head, Question, Questions
from chemu.architectures.shim import ModuleShim
from chemu.text.wordpieces import Pieces

# Each type of span has a start and an end marker, for either side of a pair.
_MARKERS = 4


@dataclass
class _Settings:
    name: str
    window: int
    fill: int
    near: int
    overrides: dict[str, Any]


class _MarkedPair(NamedTuple):
    row: int
    ids: numpy.ndarray
    start_markers: list[int]


class _PairClassifier(torch.nn.Module):
    def __init__(self, reader: pretrained.PretrainedEncoder, *, types: int, classes: int) -> None:
        super().__init__()
        self.reader = reader
        self.first_marker = reader.encoder.network.config.vocab_size - _MARKERS * types
        self.output = torch.nn.Linear(2 * reader.encoder.width, classes)

    def forward(self, pairs: list[_MarkedPair], allowed: numpy.ndarray) -> torch.Tensor:
        encoded = self.reader.encoder([pair.ids for pair in pairs])
        scores = self.output(
            torch.stack([v[pair.start_markers].flatten() for v, pair in zip(encoded, pairs, strict=True)])
        )
        return scores.masked_fill(~torch.as_tensor(allowed, device=scores.device), -1e4)


def _rebuild(*, types: int, classes: int, **reader: Any) -> _PairClassifier:
    return _PairClassifier(pretrained.rebuild(**reader), types=types, classes=classes)


@registry.architectures("chemu.SolidMarkers.v1")
def solid_markers(
    *, name: str, window: int = 512, fill: int = 512, near: int = 0, overrides: dict[str, Any] | None = None
) -> Head:
    """
    name: a Hugging Face encoder or its folder. Read only when training starts.
    window: the most wordpieces in one pass. A pair whose sentences, with those between, do not fit gets no link.
    fill: sentences are added on both sides while the input stays within this many wordpieces.
    near: if not 0, training samples the unlinked pairs that are more than this many spans apart, to save time.
    overrides: changes to the encoder's Hugging Face config.
    """
    return Model(
        "solid_markers",
        _forward,
        init=_initialize,
        shims=[ModuleShim(_rebuild, storage=torch.float16)],
        attrs={"settings": _Settings(name, window, min(fill, window), near, overrides or {})},
    )


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    shim: Any = model.shims[0]
    settings = model.attrs["settings"]
    reader, shape = pretrained.fetch(
        settings.name, settings.overrides, window=settings.window, new_pieces=_MARKERS * Y["types"]
    )
    shim.adopt(_PairClassifier(reader, **Y), shape | Y)


def _marked_pairs(
    question: Question, pieces: Pieces, rows: list[int], first_marker: int, settings: _Settings
) -> Iterator[_MarkedPair]:
    borders = numpy.append(pieces.offsets[question.passage.sentence_starts], len(pieces.ids))
    edges = question.passage.tokens.searchsorted(question.tokens).reshape(-1, 2)
    spans = pieces.offsets[edges + numpy.arange(2)]
    added = _MARKERS + 2
    for row in rows:
        pair = question.features["pairs"][row]
        first, last = borders.searchsorted(spans[pair].min(), side="right") - 1, borders.searchsorted(spans[pair].max())
        if borders[last] - borders[first] + added > settings.window:
            continue
        while True:
            before = first, last
            first -= first > 0 and borders[last] - borders[first - 1] + added <= settings.fill
            last += last + 1 < len(borders) and borders[last + 1] - borders[first] + added <= settings.fill
            if (first, last) == before:
                break
        markers = first_marker + _MARKERS * question.features["types"][pair][:, None] + [[0, 1], [2, 3]]
        # Markers go in by text order, so that the end of one span comes before the start of its neighbour.
        order = pair.argsort()
        places = spans[pair][order].ravel() - borders[first]
        ids = numpy.insert(pieces.ids[borders[first] : borders[last]], places, markers[order].ravel())
        yield _MarkedPair(row, ids, (places[::2] + [0, 2])[order].tolist())


def _chances(question: Question, near: int) -> numpy.ndarray:
    """The chance that each pair is read. In training its loss is weighted by the inverse."""
    heads, children = question.features["pairs"].T
    if question.gold is None or not near:
        return numpy.ones(len(heads))
    return numpy.where(question.gold > 0, 1, numpy.minimum(1, near / abs(heads - children)))


def _answer(classifier: Any, question: Question, pieces: Pieces, settings: _Settings) -> numpy.ndarray:
    allowed, chances = question.features["allowed"], _chances(question, settings.near)
    rows = numpy.flatnonzero(numpy.random.random(len(chances)) < chances).tolist()
    pairs = list(_marked_pairs(question, pieces, rows, classifier.first_marker, settings))
    probabilities, total_loss = numpy.zeros(allowed.shape, dtype="float32"), 0.0
    probabilities[:, 0] = 1
    for indices in classifier.reader.encoder.batches([len(pair.ids) for pair in pairs]):
        rows = [pairs[index].row for index in indices]
        scores = classifier([pairs[index] for index in indices], allowed[rows])
        if question.gold is None:
            probabilities[rows] = scores.softmax(1).cpu().numpy()
        else:
            losses = cross_entropy(scores, torch.as_tensor(question.gold[rows], device=scores.device), reduction="none")
            loss = (losses / scores.new_tensor(chances[rows])).sum()
            # At once, since a snippet's hundreds of passes would not fit in memory together.
            (loss / len(question.passage.tokens)).backward()
            total_loss += loss.item()
    return probabilities if question.gold is None else numpy.array(total_loss)


def _forward(model: Model, batch: Questions, is_train: bool) -> tuple[list[list[numpy.ndarray]], Callable[[Any], Any]]:
    shim: Any = model.shims[0]
    classifier, answers = shim.in_mode(is_train), []
    with torch.set_grad_enabled(is_train):
        for doc, questions in batch:
            pieces = classifier.reader.wordpiecer(doc, [question.passage for question in questions])
            answers.append(
                [_answer(classifier, q, p, model.attrs["settings"]) for q, p in zip(questions, pieces, strict=True)]
            )
    return answers, lambda _: None
