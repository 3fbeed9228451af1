"""Any Hugging Face encoder, as a function from windows of piece ids to vectors."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy
import torch
import transformers
from spacy.util import minibatch

from chemu.layers.networks import drop_silent_heads, longest_input
from chemu.layers.precision import cpu_precision, mixed_precision
from chemu.layers.runtime import LENGTH_STEP, Job, Runtime, can_run

# Padded pieces in one pass. A CPU is fastest while attention fits its cache.
_BATCH_PIECES = {"cpu": 512, "cuda": 32_768}
# Windows handed to the runtime at once: enough to keep every core busy, and a bound on memory.
_QUEUED = 128
# `no_init_weights` patches torch for all threads, and two at once would leave it patched.
_BUILDING = threading.Lock()


class Encoder(torch.nn.Module):
    def __init__(self, network: Any, *, first_id: int, last_id: int, mask_id: int) -> None:
        super().__init__()
        self.network = network
        self.first_id, self.last_id, self.mask_id = first_id, last_id, mask_id
        if getattr(network, "pooler", None) is not None:
            network.pooler = None
        drop_silent_heads(network)
        # The lowest that may be used.
        self.precision = "bf16"
        self._runtime: Runtime | None = None

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_runtime": None}

    def train(self, mode: bool = True) -> "Encoder":
        if mode:
            self._runtime = None
        return super().train(mode)

    @classmethod
    def from_config(cls, config: str, **special_ids: int) -> "Encoder":
        """With weights that are yet to be loaded. Nothing is downloaded."""
        from transformers.initialization import no_init_weights

        settings = transformers.AutoConfig.for_model(**json.loads(config))
        with _BUILDING, no_init_weights():
            return cls(transformers.AutoModel.from_config(settings, dtype=torch.float32), **special_ids)

    @property
    def width(self) -> int:
        return self.network.config.hidden_size

    @property
    def device(self) -> torch.device:
        return self.network.device

    @property
    def is_compiled(self) -> bool:
        return not self.training and self.device.type == "cpu" and can_run(self.network)

    def batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        """Indices of windows to run together, by length.

        A CPU predicts each window alone: a batch gains nothing there, and would shift the rounding.
        """
        if self.is_compiled:
            yield from minibatch(range(len(lengths)), _QUEUED)
            return
        limit = 0 if self.device.type == "cpu" and not self.training else _BATCH_PIECES.get(self.device.type, 4096)
        batch: list[int] = []
        for index in numpy.argsort(lengths, kind="stable").tolist():
            if batch and (len(batch) + 1) * lengths[index] > limit:
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch

    def _framed(self, ids: numpy.ndarray) -> numpy.ndarray:
        if len(ids) + 2 > (longest := longest_input(self.network.config)):
            raise ValueError(f"This encoder reads at most {longest} pieces, not {len(ids) + 2}.")
        return numpy.concatenate([[self.first_id], ids, [self.last_id]])

    def start(self, ids: numpy.ndarray, receive: Callable[[numpy.ndarray], None], *, among: int) -> Job:
        """Begin on one of `among` windows, if `is_compiled`. Its vectors reach `receive` when the job is finished."""
        precision = cpu_precision(self.precision)
        if not self._runtime or self._runtime.precision != precision:
            self._runtime = Runtime(self.network, precision)
        return self._runtime.start(self._framed(ids), lambda vectors: receive(vectors[1:-1]), among=among)

    def forward(self, windows: Sequence[numpy.ndarray], *, masked: float = 0.0) -> list[torch.Tensor]:
        """A vector for each piece of each window. In training, a share of the pieces is hidden."""
        if self.is_compiled:
            outputs = [torch.empty(len(ids), self.width) for ids in windows]
            receivers = (partial(numpy.copyto, output.numpy()) for output in outputs)
            for job in list(map(partial(self.start, among=len(windows)), windows, receivers)):
                job.finish()
            return outputs
        if self.training and masked:
            windows = [numpy.where(numpy.random.random(len(ids)) < masked, self.mask_id, ids) for ids in windows]
        padded = self._padded(list(map(self._framed, windows)))
        return [vectors[1 : 1 + len(ids)].float() for vectors, ids in zip(padded, windows, strict=True)]

    def _padded(self, inputs: list[numpy.ndarray]) -> torch.Tensor:
        lengths = numpy.array([len(ids) for ids in inputs])
        present = numpy.arange(-(-lengths.max() // LENGTH_STEP) * LENGTH_STEP) < lengths[:, None]
        ids = numpy.full(present.shape, self.network.config.pad_token_id or 0)
        ids[present] = numpy.concatenate(inputs)
        # Fused attention is slower on a CPU.
        attention = "eager" if self.device.type == "cpu" else "sdpa"
        if self.network.config._attn_implementation != attention:
            self.network.set_attn_implementation(attention)
        with mixed_precision(self.device, self.precision):
            return self.network(
                input_ids=torch.from_numpy(ids).to(self.device),
                attention_mask=None if present.all() else torch.from_numpy(present).to(self.device),
            ).last_hidden_state
