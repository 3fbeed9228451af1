"""Times each interface on a corpus, and on long texts made from it: python scripts/benchmark.py GOLD"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import spacy

from chemu.formats.brat import read_brat

_PAGE_CHARACTERS = 4000


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def run(*command: str | Path) -> str:
    """Its time, and the peak memory of its largest process."""
    started, process = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{time.perf_counter() - started:.1f} s, {peak / 1e9:.2f} GB"


def extract(model: str, texts: Iterable[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.txt").write_text(text, encoding="utf-8")
        return run(Path(sys.executable).with_name("chemu"), "extract", folder, "--model", model)


def patent(texts: list[str], pages: int) -> str:
    """All of it procedures, which is the worst case."""
    characters = pages * _PAGE_CHARACTERS
    return "\n\n".join(itertools.islice(itertools.cycle(texts), characters // min(map(len, texts))))[:characters]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="a brat folder or zip")
    parser.add_argument("--model", default="en_chemu_trf")
    parser.add_argument("--pages", type=int, nargs="*", default=[50, 500], help="of the long patents")
    parser.add_argument("--files", type=int, default=5000)
    args = parser.parse_args()
    texts = [gold.text for gold in read_brat(args.gold)]
    print("import spacy, torch:", run(sys.executable, "-c", "import spacy, torch"))
    print("chemu extract, one file:", extract(args.model, texts[:1]))
    print(
        f"chemu extract, {args.files} files:", extract(args.model, itertools.islice(itertools.cycle(texts), args.files))
    )
    for pages in args.pages:
        print(f"chemu extract, {pages} pages:", extract(args.model, [patent(texts, pages)]))

    nlp = spacy.load(args.model)
    # Each round has fresh text, since names and wordpieces are cached.
    warm, single, events, records = (texts[start::4] for start in range(4))

    def read_records(texts: list[str]) -> list[str | None]:
        return [reaction.smiles for doc in nlp.pipe(texts) for reaction in doc._.reactions]

    read_records(warm)
    print(f"nlp(text), median: {1000 * statistics.median(seconds(partial(nlp, text)) for text in single):.1f} ms")
    print(f"nlp.pipe, events: {len(events) / seconds(lambda: list(nlp.pipe(events))):.0f} texts/s")
    print(f"nlp.pipe, records with structures: {len(records) / seconds(lambda: read_records(records)):.0f} texts/s")


if __name__ == "__main__":
    main()
