"""Holds a torch module for thinc, saved as safetensors."""

import ctypes
import os
import platform
from collections.abc import Callable
from functools import partial
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import PyTorchShim, get_torch_default_device

# OpenMP's threads do not survive a fork, and a child that waits for them hangs.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))

_UPDATES_BETWEEN_TRIMS = 32


def _return_freed_memory() -> None:
    """glibc does not reuse the holes that tensors of changing shape leave: training would grow by GBs an epoch."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class ModuleShim(PyTorchShim):
    """The module's shape is known only from the data, so it is built on initialising or loading, from `cfg`."""

    def __init__(
        self, build: Callable[..., torch.nn.Module], *, storage: torch.dtype = torch.float32, pace: float = 1.0
    ) -> None:
        """`pace` multiplies the optimizer's learning rate."""
        super().__init__(None)
        self.build, self.storage, self.pace = build, storage, pace
        self._updates = 0

    @property
    def module(self) -> Any:
        if self._model is None:
            raise ValueError("This component has no weights: call nlp.initialize(), or load a trained pipeline.")
        return self._model

    def create(self, **shape: Any) -> None:
        self.adopt(self.build(**shape), shape)

    def adopt(self, module: torch.nn.Module, shape: dict[str, Any]) -> None:
        """Take a module that `build(**shape)` would also make, but for its weights."""
        self.cfg, self._model = shape, module.to(get_torch_default_device()).eval()

    def in_mode(self, is_train: bool) -> Any:
        return self.module if self.module.training == is_train else self.module.train(is_train)

    def finish_update(self, optimizer: Any) -> None:
        super().finish_update(partial(optimizer, lr_scale=self.pace))  # type: ignore[arg-type]
        # Leaves nothing that was compiled from the old weights.
        self.in_mode(True)
        self._updates += 1
        if self._updates % _UPDATES_BETWEEN_TRIMS == 0:
            _return_freed_memory()

    def to_bytes(self) -> bytes:
        if self._model is None:
            return b""
        weights = {
            name: tensor.to("cpu", self.storage if tensor.is_floating_point() else tensor.dtype, copy=True).contiguous()
            for name, tensor in self._model.state_dict().items()
        }
        return srsly.msgpack_dumps({"shape": self.cfg, "safetensors": safetensors.torch.save(weights)})

    def from_bytes(self, bytes_data: bytes) -> "ModuleShim":
        if bytes_data:
            saved: Any = srsly.msgpack_loads(bytes_data)
            self.create(**saved["shape"])
            self.module.load_state_dict(safetensors.torch.load(saved["safetensors"]))
        return self
