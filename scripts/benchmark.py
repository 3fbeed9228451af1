"""Times each interface on a corpus, and one long text made from it: python scripts/benchmark.py GOLD"""

import argparse
import itertools
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import spacy

from chemu.formats.brat import read_brat


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def extract(model: str, texts: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.txt").write_text(text, encoding="utf-8")
        command = [str(Path(sys.executable).with_name("chemu")), "extract", folder, "--model", model]
        return seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="a brat folder or zip")
    parser.add_argument("--model", default="en_chemu_trf")
    parser.add_argument("--characters", type=int, nargs="*", default=[200_000, 2_000_000], help="of the long texts")
    args = parser.parse_args()
    texts = [gold.text for gold in read_brat(args.gold)]
    print(f"chemu extract, one file, cold: {extract(args.model, texts[:1]):.1f} s")
    print(f"chemu extract, {len(texts)} files, cold: {extract(args.model, texts):.1f} s")

    nlp = spacy.load(args.model)
    # Each round has fresh text, since names and wordpieces are cached.
    warm, single, events, records = (texts[start::4] for start in range(4))

    def read_records(texts: list[str]) -> list[str | None]:
        return [reaction.smiles for doc in nlp.pipe(texts) for reaction in doc._.reactions]

    read_records(warm)
    latencies = [seconds(lambda text=text: nlp(text)) for text in single]  # type: ignore[misc]
    print(f"nlp(text), median: {1000 * statistics.median(latencies):.0f} ms")
    print(f"nlp.pipe, events: {len(events) / seconds(lambda: list(nlp.pipe(events))):.0f} texts/s")
    print(f"nlp.pipe, records with structures: {len(records) / seconds(lambda: read_records(records)):.0f} texts/s")
    for characters in args.characters:
        text = "\n\n".join(itertools.islice(itertools.cycle(texts), characters // min(map(len, texts)) + 1))[
            :characters
        ]
        taken = seconds(lambda text=text: nlp(text))  # type: ignore[misc]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
        print(f"nlp(text), {characters:,} characters: {taken:.1f} s, peak memory so far {peak:.2f} GB")


if __name__ == "__main__":
    main()
