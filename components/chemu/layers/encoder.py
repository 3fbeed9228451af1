"""Any Hugging Face encoder, as a function from windows of piece ids to vectors."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy
import torch
import transformers

from chemu.layers.precision import mixed_precision

# Padded pieces in one pass. A CPU is fastest while attention fits its cache.
_BATCH_PIECES = {"cpu": 512, "cuda": 32_768}
# Kernels are compiled and cached for each shape, which costs more than a little padding.
_LENGTH_STEP = 16


class Encoder(torch.nn.Module):
    def __init__(self, network: Any, *, first_id: int, last_id: int, mask_id: int) -> None:
        super().__init__()
        self.network = network
        self.first_id, self.last_id, self.mask_id = first_id, last_id, mask_id
        if getattr(network, "pooler", None) is not None:
            network.pooler = None

    @classmethod
    def from_config(cls, config: str, **special_ids: int) -> "Encoder":
        """With untrained weights. Nothing is downloaded."""
        settings = transformers.AutoConfig.for_model(**json.loads(config))
        return cls(transformers.AutoModel.from_config(settings, dtype=torch.float32), **special_ids)

    @property
    def width(self) -> int:
        return self.network.config.hidden_size

    @property
    def device(self) -> torch.device:
        return self.network.device

    def batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        """Indices of windows to run together, by length.

        A CPU predicts each window alone: a batch gains nothing there, and would shift the rounding.
        """
        limit = 0 if self.device.type == "cpu" and not self.training else _BATCH_PIECES.get(self.device.type, 4096)
        batch: list[int] = []
        for index in numpy.argsort(lengths, kind="stable").tolist():
            if batch and (len(batch) + 1) * lengths[index] > limit:
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch

    def forward(self, windows: Sequence[numpy.ndarray], *, masked: float = 0.0) -> list[torch.Tensor]:
        """A vector for each piece of each window. In training, a share of the pieces is hidden."""
        length = -(-(max(map(len, windows)) + 2) // _LENGTH_STEP) * _LENGTH_STEP
        ids = numpy.zeros((len(windows), length), dtype="int64")
        present = numpy.zeros_like(ids)
        for row, window in enumerate(windows):
            if self.training and masked:
                window = numpy.where(numpy.random.random(len(window)) < masked, self.mask_id, window)
            ids[row, : len(window) + 2] = numpy.concatenate([[self.first_id], window, [self.last_id]])
            present[row, : len(window) + 2] = 1
        # Fused attention is slower on a CPU.
        attention = "eager" if self.device.type == "cpu" else "sdpa"
        if self.network.config._attn_implementation != attention:
            self.network.set_attn_implementation(attention)
        with mixed_precision(self.device):
            vectors = self.network(
                input_ids=torch.from_numpy(ids).to(self.device),
                attention_mask=None if present.all() else torch.from_numpy(present).to(self.device),
            ).last_hidden_state
        return [vectors[row, 1 : len(window) + 1].float() for row, window in enumerate(windows)]
