"""Ray's actor. It keeps the pipeline in a child process, so that it outlives a hang or a crash and can name it.

Ray alone would retry such a document for ever. This module is sent to the actors by value and imports nothing
of chemu, which would load spaCy and torch a second time for each worker.
"""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

# Someone else, or the kernel when memory is short, sends these. They say little about the document.
_FROM_OUTSIDE = (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT, -signal.SIGHUP)
_ATTEMPTS = 3


def packed(value: Any) -> pa.Table:
    """One row, which is one block and so one task of the next stage."""
    return pa.table({"pickle": pa.array([pickle.dumps(value)], pa.large_binary())})


def unpacked(batch: pa.Table) -> Iterator[Any]:
    return (pickle.loads(row.as_buffer()) for row in batch["pickle"])


class _Fault(Exception):
    """No document can be processed, so the run must stop."""


def _ending(status: int) -> str:
    return f"signal {-status}, {signal.strsignal(-status)}" if status < 0 else f"exit status {status}"


def _environment() -> dict[str, str]:
    """Ray may preload jemalloc, with which the encoder's fast runtime cannot run."""
    preloaded = os.environ.get("LD_PRELOAD", "").replace(":", " ").split()
    return {**os.environ, "LD_PRELOAD": " ".join(library for library in preloaded if "jemalloc" not in library)}


class Supervisor:
    def __init__(self, setup: bytes, timeout: int) -> None:
        self.setup, self.timeout = setup, timeout
        self.fault: str | None = None
        try:
            self._start()
        except _Fault as fault:
            self.fault = str(fault)

    def __call__(self, batch: pa.Table) -> Iterator[pa.Table]:
        """For each chunk: its note, its answers in the order of its documents, and any fault."""
        for documents, note in unpacked(batch):
            answers = []
            try:
                answers = self._answers(documents) if documents and not self.fault else []
            except _Fault as fault:
                self.fault = str(fault)
            yield packed((note, answers, self.fault))

    def _start(self) -> None:
        for _ in range(_ATTEMPTS):
            self.pipe, theirs = multiprocessing.Pipe()
            with theirs:
                command = [sys.executable, "-P", "-m", "chemu.batch.worker", str(theirs.fileno())]
                self.child = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, env=_environment(), pass_fds=[theirs.fileno()]
                )
            if self._ask(self.setup) is not None:
                return
        raise _Fault(f"a worker died while loading the pipeline ({_ending(self.child.returncode)})")

    def _ask(self, request: object) -> bytes | None:
        """None if the child died."""
        try:
            self.pipe.send(request)
            answer = self.pipe.recv()
        except (EOFError, OSError):
            self.pipe.close()
            self.child.wait()
            return None
        if isinstance(answer, str):
            raise _Fault(answer)
        return answer

    def _attempt(self, documents: list[bytes]) -> bytes | None:
        if self.child.poll() is not None:
            self._start()
        return self._ask(documents)

    def _answers(self, documents: list[bytes]) -> list[bytes | str]:
        """Each is the child's results for one or more documents, or the cause of one document's failure."""
        if len(documents) > 1 and (answer := self._attempt(documents)):
            return [answer]
        return [self._alone(document) for document in documents]

    def _alone(self, document: bytes) -> bytes | str:
        for _ in range(_ATTEMPTS):
            if answer := self._attempt([document]):
                return answer
            status = self.child.returncode
            if status == -signal.SIGALRM:
                return f"timed out: took longer than {self.timeout} s (--timeout)"
            if status not in _FROM_OUTSIDE:
                return f"crashed its worker ({_ending(status)})"
        return f"its worker was killed {_ATTEMPTS} times in a row ({_ending(status)}), perhaps for lack of memory"
