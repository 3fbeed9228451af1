"""The Ray Data plan: groups of files, to readers, to workers, and back to the driver."""

import logging
import pickle
import warnings
from collections.abc import Generator

import ray
import ray.data
from ray.data import ActorPoolStrategy, DataContext, ExecutionResources

from chemu.batch import supervisor
from chemu.batch.chunks import Assignment, Note, Reader, grouped
from chemu.batch.identity import Identity
from chemu.batch.settings import Settings

_WORKERS_A_READER = 16
_QUEUED_BYTES_A_WORKER = 8_000_000
# How often Ray tries a task again after its actor or node has died.
_RETRIES = 5


def _configure(workers: int) -> None:
    # Ray has no other way yet to bound retries.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    context = DataContext.get_current()
    # Every row is a whole chunk, and must become a block of its own.
    context.target_max_block_size = 1
    limits = ExecutionResources.for_limits(object_store_memory=workers * _QUEUED_BYTES_A_WORKER)
    context.execution_options.resource_limits = limits
    # A task that Ray gives up on leaves its files unfinished, which is reported, and the others go on.
    context.max_errored_blocks = -1
    context.max_consecutive_actor_init_deaths = _RETRIES
    # Documents have their own time limit.
    context.execution_no_progress_timeout_s = -1
    context.issue_detectors_config.detectors = []
    context.enable_progress_bars = context.print_on_execution_start = False
    for handler in logging.getLogger("ray.data").handlers:
        if handler.name == "console":
            handler.setLevel(logging.ERROR)


def results(
    assignments: list[Assignment], settings: Settings, identity: Identity, workers: int
) -> Generator[tuple[Note, list[bytes | str]], None, None]:
    """Each chunk's note and answers, as they are ready."""
    _configure(workers)
    ray.cloudpickle.register_pickle_by_value(supervisor)
    groups = [supervisor.packed(group) for group in grouped(assignments)]
    common: dict = {"batch_size": None, "batch_format": "pyarrow", "max_restarts": -1, "max_task_retries": _RETRIES}
    readers = min(len(groups), 1 + workers // _WORKERS_A_READER)
    dataset = (
        ray.data.from_blocks(groups)
        # Cutting is a hundredth of the work, so readers reserve no core.
        .map_batches(
            Reader, fn_constructor_args=[settings], compute=ActorPoolStrategy(size=readers), num_cpus=0, **common
        )
        .map_batches(
            supervisor.Supervisor,
            fn_constructor_args=[pickle.dumps((settings, identity)), settings.timeout],
            compute=ActorPoolStrategy(size=workers),
            num_cpus=settings.threads,
            num_gpus=int(settings.gpus),
            **common,
        )
    )
    try:
        for batch in dataset.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
            for note, answers, fault in supervisor.unpacked(batch):
                if fault:
                    raise ValueError(fault)
                yield pickle.loads(note), answers
    except ray.exceptions.RayError as error:
        raise OSError(f"Ray failed: {error}") from None
