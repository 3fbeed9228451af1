"""One run, from the input's name to the saved tables."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from chemu.batch.chunks import Assignment
from chemu.batch.collector import Collector
from chemu.batch.identity import identify
from chemu.batch.schema import FAILED
from chemu.batch.settings import Settings
from chemu.batch.sources import find_sources
from chemu.batch.store import open_store

# Saves come soon at first and then ever more rarely, so that a long run makes few files.
_FIRST_SAVE_SECONDS, _LONGEST_SAVE_SECONDS = 2, 60


@dataclass
class Progress:
    """`first` holds the time, documents and bytes at the first results, where start-up ends."""

    total_bytes: int
    bytes: int = 0
    documents: int = 0
    reactions: int = 0
    failed: int = 0
    first: tuple[float, int, int] | None = None
    seconds: float = 0

    def advance(self) -> None:
        if not self.first and self.documents:
            self.first = time.monotonic(), self.documents, self.bytes
        self.seconds = time.monotonic() - self.first[0] if self.first else 0

    @property
    def documents_a_second(self) -> float | None:
        return (
            (self.documents - self.first[1]) / self.seconds if self.first and self.documents > self.first[1] else None
        )

    @property
    def seconds_left(self) -> float | None:
        if not self.first or self.bytes <= self.first[2]:
            return None
        return max(0, self.total_bytes - self.bytes) * self.seconds / (self.bytes - self.first[2])


@dataclass(frozen=True)
class Summary:
    """`run` counts this run's "documents", and those "renamed", "replaced" and "removed". `totals` are the ledger's."""

    progress: Progress
    run: Counter[str]
    totals: Counter[str]
    unfinished: list[str]


def _work(
    assignments: list[Assignment],
    collector: Collector,
    progress: Progress,
    on_progress: Callable[[Progress], None],
    on_failure: Callable[[str], None],
) -> None:
    # Ray is loaded only if there is something to do.
    from chemu.batch.cluster import connected
    from chemu.batch.dataflow import results

    settings, identity = collector.settings, collector.store.identity
    wait, saved = _FIRST_SAVE_SECONDS, time.monotonic()
    with connected(settings) as workers, closing(results(assignments, settings, identity, workers)) as chunks:
        for note, answers in chunks:
            for entry, row, _ in collector.add(note, answers):
                progress.documents += 1
                progress.reactions += row["reactions"]
                if row["status"] == FAILED:
                    progress.failed += 1
                    on_failure(f"{entry.name} failed: {row['cause']}")
            progress.bytes += note.bytes_read
            progress.total_bytes -= note.bytes_skipped
            progress.advance()
            on_progress(progress)
            if collector.is_full or time.monotonic() - saved >= wait:
                collector.save()
                wait, saved = min(2 * wait, _LONGEST_SAVE_SECONDS), time.monotonic()
        collector.save()


def run_batch(
    input: str,
    out_dir: Path,
    settings: Settings,
    *,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    on_failure: Callable[[str], None] = lambda message: None,
) -> Summary:
    identity = identify(settings.model)
    if Path(settings.model).is_dir():
        settings = replace(settings, model=str(Path(settings.model).resolve()))
    sources = find_sources(input, out_dir)
    with open_store(out_dir, identity) as store:
        collector = Collector(store, settings)
        assignments = collector.plan(sources)
        progress = Progress(sum(assignment.source.size for assignment in assignments))
        if assignments:
            _work(assignments, collector, progress, on_progress, on_failure)
        unfinished = [source.name for source in collector.unfinished.values()]
        return Summary(progress, collector.counts, store.ledger.totals(), unfinished)
