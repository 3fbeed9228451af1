"""Find the reactions in a whole collection, on Ray, and save them as Parquet. A second run goes on from the first."""

import argparse
import math
import time
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from chemu.batch.settings import Settings
from chemu.cli.console import add_model_options, add_reading_options, progress_bar, say
from chemu.formats.writers.wording import counted

if TYPE_CHECKING:
    from chemu.batch.job import Progress, Summary

_SECONDS_BETWEEN_LINES = 30
_CHANGES = {
    "replaced": "changed in the input and replaced",
    "removed": "gone from a changed file and removed",
    "renamed": "given #2, #3 or so, since another file has the same id",
}


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {2**31 - 1}")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", help="a file, a folder, a quoted glob or an fsspec URL")
    add("out_dir", metavar="OUT_DIR", help="the folder for reactions/ and documents/")
    add("--address", help="a Ray cluster to join; by default a private local Ray is started")
    add("--workers", type=_positive, metavar="N", help="by default as many as there are cores or GPUs for")
    add("--threads", type=_positive, default=Settings.threads, metavar="N", help="cores for each worker (%(default)s)")
    add("--timeout", type=_positive, default=Settings.timeout, metavar="SECONDS", help="for a document (%(default)s)")
    add("--retry-failed", action="store_true", help="try the documents again that failed in earlier runs")
    add_reading_options(parser)
    add_model_options(parser, "--gpus")


def _rate(progress: "Progress") -> str:
    return f", {rate:,.1f} documents/s" if (rate := progress.documents_a_second) else ""


def _status(progress: "Progress") -> str:
    counts = f"{counted(progress.documents, 'document')}, {counted(progress.reactions, 'reaction')}"
    left = "" if progress.seconds_left is None else f", {tqdm.format_interval(progress.seconds_left)} left"
    return f"{counts}, {progress.failed:,} failed{_rate(progress)}{left}"


def _report(summary: "Summary", out_dir: str, seconds: float) -> None:
    rate = _rate(summary.progress) and f"{_rate(summary.progress)} after start-up"
    say(f"this run: {counted(summary.run['documents'], 'document')} in {seconds:,.1f} s{rate}")
    for change, words in _CHANGES.items():
        if summary.run[change]:
            say(f"{counted(summary.run[change], 'document')} {words}")
    done, empty, failed, reactions = (summary.totals[key] for key in ("done", "no_reactions", "failed", "reactions"))
    say(
        f"{out_dir} holds {counted(reactions, 'reaction')} from {counted(done + empty + failed, 'document')}: "
        f"{done:,} done, {empty:,} with no reactions, {failed:,} failed"
    )
    if failed:
        say("the causes are in documents/, and --retry-failed tries those documents again")
    if summary.unfinished:
        files = f"{counted(len(summary.unfinished), 'file')}, such as {summary.unfinished[0]}"
        say(f"not finished, since Ray lost the same work repeatedly: {files}. The same command goes on from here.")


def run(args: argparse.Namespace) -> int:
    if not all(map(find_spec, ("ray", "pyarrow", "fsspec"))):
        raise ValueError("batch needs Ray: in a clone, pip install '.[ray]'")
    if not args.out_dir or "://" in args.out_dir:
        raise ValueError(f"OUT_DIR must be a local or mounted folder, not {args.out_dir!r}")
    from chemu.batch.job import run_batch

    settings = Settings(**{field.name: getattr(args, field.name) for field in fields(Settings)})
    start, last_line = time.monotonic(), -math.inf
    with progress_bar(total=1, desc="starting", bar_format="{percentage:3.0f}%|{bar}| {desc}") as bar:

        def show(progress: "Progress") -> None:
            nonlocal last_line
            if not bar.disable:
                bar.set_description_str(_status(progress), refresh=False)
                bar.update(min(1, progress.bytes / max(1, progress.total_bytes)) - bar.n)
            elif progress.seconds_left is not None and time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                say(_status(progress))

        summary = run_batch(args.input, Path(args.out_dir), settings, on_progress=show, on_failure=say)
    _report(summary, args.out_dir, time.monotonic() - start)
    return int(bool(summary.totals["failed"] or summary.unfinished))
