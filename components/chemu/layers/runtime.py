"""Runs an encoder through OpenVINO, which on a CPU is about twice as fast as torch."""

import os
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import numpy
import torch

from chemu.layers.precision import has_fast_bfloat16

# A trace holds for every length only where the network takes no branch on it.
_TRACEABLE = ("bert", "roberta")


def can_run(network: Any) -> bool:
    # OpenVINO aborts the process under a preloaded tcmalloc or jemalloc.
    return network.config.model_type in _TRACEABLE and "malloc" not in os.environ.get("LD_PRELOAD", "")


def _openvino() -> Any:
    # It would send a usage report on import.
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
    import openvino

    return openvino


class _LastLayer(torch.nn.Module):
    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.network(input_ids=ids).last_hidden_state


class Runtime:
    """Made from the network's weights as they are now. It uses as many cores as torch has threads."""

    def __init__(self, network: Any) -> None:
        openvino = _openvino()
        network.set_attn_implementation("sdpa")
        # The converter reads every attribute, and transformers warns when this one is unset.
        network.loss_type = "ForMaskedLM"
        with warnings.catch_warnings(), torch.no_grad():
            warnings.simplefilter("ignore")
            example = torch.full((1, 16), network.config.vocab_size - 1)
            self._graph = openvino.convert_model(_LastLayer(network).eval(), example_input=example, input=[[1, -1]])
        self._queues: dict[tuple[int, int, int], Any] = {}
        self._lock = threading.Lock()

    def _compile(self, threads: int, streams: int) -> Any:
        openvino = _openvino()
        settings = {
            "INFERENCE_PRECISION_HINT": "bf16" if has_fast_bfloat16(torch.device("cpu")) else "f32",
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": streams,
            # Several processes would all pin themselves to the first cores.
            "ENABLE_CPU_PINNING": False,
        }
        return openvino.AsyncInferQueue(openvino.Core().compile_model(self._graph, "CPU", settings), streams)

    def __call__(self, inputs: Sequence[numpy.ndarray]) -> list[torch.Tensor]:
        """Each input runs alone and unpadded. Several get a core each; a single one gets them all."""
        outputs: list[Any] = [None] * len(inputs)

        def keep(request: Any, index: int) -> None:
            outputs[index] = request.get_output_tensor().data[0].copy()

        with self._lock:
            threads = torch.get_num_threads()
            # A forked process needs queues of its own: its parent's have lost their threads.
            key = os.getpid(), threads, threads if len(inputs) >= threads else 1
            # Put back only after success: a queue that failed or was interrupted stays broken.
            queue = self._queues.pop(key, None) or self._compile(*key[1:])
            queue.set_callback(keep)
            try:
                for index, ids in enumerate(inputs):
                    queue.start_async([ids[None]], index)
            finally:
                queue.wait_all()
            self._queues[key] = queue
        return [torch.from_numpy(output) for output in outputs]
