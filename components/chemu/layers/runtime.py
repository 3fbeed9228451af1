"""Runs an encoder through OpenVINO, in threads of its own, while Python goes on with other work."""

import os
import threading
from collections import deque
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

import numpy
import torch

from chemu.layers.networks import is_plain_bert

# Kernels are compiled for each length and kept, which costs more than a little padding.
LENGTH_STEP = 16
# Inputs under way at once: enough for two batches of paragraphs, and a bound on memory.
_MOST_JOBS = 192


def can_run(network: Any) -> bool:
    # OpenVINO aborts the process under a preloaded tcmalloc or jemalloc.
    return is_plain_bert(network.config) and "malloc" not in os.environ.get("LD_PRELOAD", "")


class Job:
    """An input under way. `finish` waits for its vectors, and hands them to the receiver once."""

    def __init__(self, request: Any, length: int, receive: Callable[[numpy.ndarray], None]) -> None:
        self._open: tuple[Any, int, Callable[[numpy.ndarray], None]] | None = request, length, receive
        _JOBS.add(self)

    def finish(self) -> None:
        if parts := self._open:
            request, length, receive = parts
            request.wait()
            receive(request.get_output_tensor().data[0, :length])
            self._open = None


_JOBS: WeakSet[Job] = WeakSet()


def _finish_jobs() -> None:
    """A forked process would wait in vain for its parent's threads."""
    for job in _JOBS.copy():
        job.finish()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_finish_jobs)


class Runtime:
    """Made from the network's weights as they are now. It uses as many cores as torch has threads."""

    def __init__(self, network: Any, precision: str) -> None:
        from chemu.layers.bert_graph import bert_graph

        self.precision = precision
        self._graph = bert_graph(network, int8=precision == "int8")
        # By process: after a fork the parent's have lost their threads, and would hang if used or freed.
        self._compiled: dict[tuple[int, int, int], Any] = {}
        self._jobs: dict[int, deque[Job]] = {}
        self._lock = threading.Lock()

    def _compile(self, threads: int, streams: int) -> Any:
        import openvino

        settings = {
            "INFERENCE_PRECISION_HINT": "bf16" if self.precision == "bf16" else "f32",
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": streams,
            # Several processes would all pin themselves to the first cores.
            "ENABLE_CPU_PINNING": False,
        }
        return openvino.Core().compile_model(self._graph, "CPU", settings)

    def start(self, ids: numpy.ndarray, receive: Callable[[numpy.ndarray], None], *, among: int) -> Job:
        """Each input runs alone. If it is `among` enough others it gets one core, and otherwise all."""
        threads = torch.get_num_threads()
        key = os.getpid(), threads, threads if among >= threads else 1
        padded = numpy.full((1, -(-len(ids) // LENGTH_STEP) * LENGTH_STEP), -1)
        padded[0, : len(ids)] = ids
        with self._lock:
            if key not in self._compiled:
                self._compiled[key] = self._compile(*key[1:])
            request = self._compiled[key].create_infer_request()
            request.start_async([padded])
            jobs = self._jobs.setdefault(os.getpid(), deque())
            jobs.append(Job(request, len(ids), receive))
            if len(jobs) > _MOST_JOBS:
                jobs.popleft().finish()
            return jobs[-1]
