"""The architecture of the `transformer` component: one vector a token, from overlapping windows of sentences."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy
import torch
from spacy import registry
from spacy.tokens import Doc
from spacy_transformers.data_classes import TransformerData, WordpieceBatch
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Ragged
from transformers.utils import ModelOutput

from chemu.architectures import pretrained
from chemu.architectures.shim import ModuleShim
from chemu.layers.precision import PRECISIONS
from chemu.layers.runtime import Job
from chemu.text.passages import Passage, line_passages, procedure_passages
from chemu.text.windows import plan_windows
from chemu.text.wordpieces import Wordpiecer

_CONTEXTS = {"snippet": procedure_passages, "line": line_passages}


@dataclass
class EncodedBatch:
    """What spacy-transformers' component asks of its model's output.

    A Doc's `last_hidden_state` has the shape (1, tokens read, width). `align` gives the other tokens no row.
    """

    doc_data: list[TransformerData]

    def unsplit_by_doc(self, gradients: list[list[Any]]) -> list[Any]:
        return [tensors[0] for tensors in gradients]


def transformer_data(vectors: Any, align: Ragged) -> TransformerData:
    return TransformerData(WordpieceBatch.empty(), ModelOutput(last_hidden_state=vectors), align)


class _AwaitedData(TransformerData):
    """Its vectors are still being computed. Reading them waits."""

    def __init__(self, vectors: Any, align: Ragged, jobs: list[Job]) -> None:
        super().__init__(WordpieceBatch.empty(), ModelOutput(last_hidden_state=vectors), align)
        self._jobs = jobs

    @property
    def model_output(self) -> ModelOutput:
        for job in self._jobs:
            job.finish()
        return self._output

    @model_output.setter
    def model_output(self, output: ModelOutput) -> None:
        self._output = output

    def __reduce__(self) -> tuple[Any, ...]:
        return TransformerData, (self.wordpieces, self.model_output, self.align)


class _Reading(NamedTuple):
    """One window: the pieces at `positions` give the Doc's vectors from `first_row` on."""

    doc: int
    ids: numpy.ndarray
    positions: numpy.ndarray
    first_row: int


def _plan(
    index: int, doc: Doc, passages: list[Passage], wordpiecer: Wordpiecer, *, size: int, overlap: int
) -> list[_Reading]:
    readings, row = [], 0
    for passage, (ids, offsets) in zip(passages, wordpiecer(doc, passages), strict=True):
        for window in plan_windows(offsets[passage.sentence_starts].tolist(), len(ids), size=size, overlap=overlap):
            first, last = numpy.searchsorted(offsets, [window.keep_start, window.keep_end])
            readings.append(
                _Reading(index, ids[window.start : window.end], offsets[first:last] - window.start, row + first)
            )
        row += len(passage.tokens)
    return readings


def _alignment(doc: Doc, passages: list[Passage]) -> Ragged:
    lengths: Any = numpy.zeros(len(doc), dtype="int32")
    for passage in passages:
        lengths[passage.tokens] = 1
    return Ragged(numpy.arange(lengths.sum(), dtype="int32"), lengths)  # type: ignore[arg-type]


@registry.architectures("chemu.WindowedEncoder.v1")
def windowed_encoder(
    *,
    name: str,
    window: int = 384,
    overlap: int = 64,
    context: str = "snippet",
    masked: float = 0.0,
    precision: str = "bf16",
    overrides: dict[str, Any] | None = None,
) -> Model[list[Doc], EncodedBatch]:
    """
    name: a Hugging Face encoder or its folder. Read only when training starts.
    window: the most wordpieces in one pass, the encoder's two special ones included.
    overlap: the wordpieces that neighbouring windows should share.
    context: "snippet" lets a window span a whole procedure; "line" ends it at every line break.
    masked: the share of wordpieces hidden in training.
    precision: the lowest that may be used, where the processor is fast at it: "fp32", "bf16" or "int8".
    overrides: changes to the encoder's Hugging Face config.
    """
    if context not in _CONTEXTS:
        raise ValueError(f"context must be one of {list(_CONTEXTS)}, not {context!r}.")
    if precision not in PRECISIONS:
        raise ValueError(f"precision must be one of {list(PRECISIONS)}, not {precision!r}.")
    return Model(
        "windowed_encoder",
        _forward,
        init=_initialize,
        dims={"nO": None},
        shims=[ModuleShim(pretrained.rebuild, storage=torch.float16)],
        # Not plain data, so that thinc does not save it: a config given on loading must win.
        attrs={"settings": _Settings(name, window, overlap, context, masked, precision, overrides or {})},
    )


@dataclass
class _Settings:
    name: str
    window: int
    overlap: int
    context: str
    masked: float
    precision: str
    overrides: dict[str, Any]


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    shim: Any = model.shims[0]
    settings = model.attrs["settings"]
    shim.adopt(*pretrained.fetch(settings.name, settings.overrides, window=settings.window))
    model.set_dim("nO", shim.module.encoder.width, force=True)


def _start(encoder: Any, readings: list[_Reading], alignments: list[Ragged]) -> list[TransformerData]:
    tables = [numpy.empty((1, len(align.data), encoder.width), dtype="float16") for align in alignments]

    def keep(reading: _Reading, vectors: numpy.ndarray) -> None:
        doc, _, positions, row = reading
        tables[doc][0, row : row + len(positions)] = vectors[positions]

    jobs: list[list[Job]] = [[] for _ in alignments]
    # Longest first: the cores finish together, and the runtime seldom changes shape.
    for reading in sorted(readings, key=lambda reading: -len(reading.ids)):
        jobs[reading.doc].append(encoder.start(reading.ids, partial(keep, reading), among=len(readings)))
    return list(map(_AwaitedData, tables, alignments, jobs))


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[EncodedBatch, Callable[[list[Any]], list[Doc]]]:
    shim: Any = model.shims[0]
    settings, module = model.attrs["settings"], shim.in_mode(is_train)
    encoder = module.encoder
    encoder.precision = settings.precision
    pretrained.check_window(settings.window, encoder.network.config)
    readings, alignments = [], []
    for index, doc in enumerate(docs):
        passages = _CONTEXTS[settings.context](doc)
        readings += _plan(index, doc, passages, module.wordpiecer, size=settings.window - 2, overlap=settings.overlap)
        alignments.append(_alignment(doc, passages))

    if encoder.is_compiled:
        return EncodedBatch(_start(encoder, readings, alignments)), lambda _: docs

    dtype = torch.float32 if is_train else torch.float16
    outputs = [
        torch.empty(1, len(align.data), encoder.width, dtype=dtype, device=encoder.device) for align in alignments
    ]
    with torch.set_grad_enabled(is_train):
        for indices in encoder.batches([len(reading.ids) for reading in readings]):
            batch = [readings[index] for index in indices]
            encoded = encoder([reading.ids for reading in batch], masked=settings.masked)
            for (doc_index, _, positions, row), vectors in zip(batch, encoded, strict=True):
                outputs[doc_index][0, row : row + len(positions)] = vectors[positions]

    def backprop(gradients: list[Any]) -> list[Doc]:
        read = [index for index, output in enumerate(outputs) if output.requires_grad]
        torch.autograd.backward([outputs[i] for i in read], [xp2torch(gradients[i]) for i in read])
        return docs

    data = [transformer_data(torch2xp(output), align) for output, align in zip(outputs, alignments, strict=True)]
    return EncodedBatch(data), backprop
