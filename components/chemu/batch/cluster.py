"""Starts a Ray of our own or joins the user's, and says how many workers it has room for."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from unittest.mock import patch

import psutil
import ray
from ray._private import node, ray_constants

from chemu.batch.settings import Settings

_PRIVATE = {
    # Despite its name, this keeps every service on loopback on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Ray would kill the supervisor and retry. The kernel kills the pipeline's process, whose document is then found.
    "RAY_memory_monitor_refresh_ms": "0",
    # Ray's workers would run at a low priority, and on a busy machine good documents would time out.
    "RAY_worker_niceness": "0",
}
_OBJECT_STORE_BYTES_A_WORKER = 128 * 2**20


@contextmanager
def private_nodes() -> Iterator[None]:
    """Ray nodes started in here listen on loopback only, and contact nobody.

    Even with the dashboard and usage reports off, Ray starts the dashboard's process, which asks cloud metadata
    addresses where it is running. No option prevents that, so the process is not started.
    """

    def start_no_dashboard(self: node.Node, **options: object) -> None:
        self._webui_url = ""

    with (
        patch.dict(os.environ, _PRIVATE),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        patch.object(node.Node, "start_api_server", start_no_dashboard),
    ):
        yield


def _usable_cores() -> int:
    """Ray minds a container's limit, but not the cores that this process is bound to."""
    process = psutil.Process()
    bound = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    return int(min(bound, ray._private.utils.get_num_cpus()))


def _room(settings: Settings) -> int:
    room = 0
    for resources in (each["Resources"] for each in ray.nodes() if each["Alive"]):
        by_cores = int(resources.get("CPU", 0)) // settings.threads
        room += min(by_cores, int(resources.get("GPU", 0))) if settings.gpus else by_cores
    if room < (settings.workers or 1):
        each = f"{settings.threads} of its cores{' and a GPU' if settings.gpus else ''}"
        raise ValueError(f"Ray has room for {room} workers that each take {each}, not for {settings.workers or 1}")
    return settings.workers or room


@contextmanager
def connected(settings: Settings) -> Iterator[int]:
    """Gives the number of workers."""
    options: dict = {"address": settings.address}
    if is_local := settings.address in (None, "", "local"):
        cores = settings.workers * settings.threads if settings.workers else _usable_cores()
        # "local" starts a new Ray even where one is running or RAY_ADDRESS is set.
        options = {"address": "local", "include_dashboard": False, "num_cpus": cores}
        options["object_store_memory"] = _OBJECT_STORE_BYTES_A_WORKER * (1 + cores // settings.threads)
    with (
        private_nodes() if is_local else nullcontext(),
        # Ray's core would print a false alarm about Ray Data's own actors, and a stack trace on SIGTERM.
        patch.dict(os.environ, {"RAY_BACKEND_LOG_LEVEL": os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal")}),
        patch.object(ray_constants, "RAY_DISABLE_FAILURE_SIGNAL_HANDLER", True),
        # On a full disk, each line that Ray fails to log would print a traceback.
        patch.object(logging, "raiseExceptions", False),
    ):
        try:
            ray.init(**options, logging_level=logging.ERROR, log_to_driver=False)
            yield _room(settings)
        finally:
            ray.shutdown()
