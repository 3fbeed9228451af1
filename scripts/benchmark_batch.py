"""Compares `chemu batch` with `nlp.pipe` on the same cores: python scripts/benchmark_batch.py TEXTS.jsonl COUNT"""

import argparse
import itertools
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import psutil
import spacy
import torch
from ray.cluster_utils import Cluster

import chemu
from chemu.batch.cluster import private_nodes

SAMPLE_SECONDS, STRETCHES = 2, 10


@contextmanager
def two_nodes(cores: int) -> Iterator[str]:
    """A head and a second node on this machine, on loopback, sharing the cores. Gives the address."""
    with private_nodes():
        cluster = Cluster()
        try:
            for share in (cores // 2, cores - cores // 2):
                cluster.add_node(num_cpus=share, include_dashboard=False)
            yield cluster.address
        finally:
            cluster.shutdown()


def memory() -> int:
    """Of all processes below this one. Shared pages count once, where the system can tell."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            info = process.memory_full_info()
            total += getattr(info, "pss", info.rss)
    return total


def time_batch(path: Path, count: int, options: list[str]) -> float:
    command = [str(Path(sys.executable).with_name("chemu")), "batch", str(path), str(path.with_name("out")), *options]
    samples, log = [], path.with_name("log")
    with log.open("w") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stderr=errors)
        while process.poll() is None:
            samples.append(memory())
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
        seconds = time.perf_counter() - started
    found = re.search(r"([\d,.]+) documents/s after start-up", log.read_text())
    if process.returncode or not found:
        sys.exit(f"chemu batch failed, or had too few documents to time:\n{log.read_text()}")
    rate = float(found[1].replace(",", ""))
    print(log.read_text().splitlines()[-1])
    print(f"chemu batch: {rate:.1f} documents/s after start-up, {count / seconds:.1f} with it")
    print(f"  {seconds:.1f} s in all, of which {seconds - count / rate:.1f} s to start and stop")
    step = -(-len(samples) // STRETCHES)
    peaks = (max(samples[start : start + step]) / 2**30 for start in range(0, len(samples), step))
    print(f"  peak memory of all processes in each {step * SAMPLE_SECONDS} s, GiB:", *(f"{peak:.2f}" for peak in peaks))
    return rate


def time_pipe(texts: list[str], model: str, cores: int) -> float:
    torch.set_num_threads(cores)
    started = time.perf_counter()
    nlp = spacy.load(model)

    def read_records(texts: list[str]) -> None:
        for doc in nlp.pipe(texts):
            for reaction in doc._.reactions:
                reaction.to_dict()

    warm_up = min(32, len(texts) // 2)
    read_records(texts[:warm_up])
    warm = time.perf_counter()
    read_records(texts[warm_up:])
    ended = time.perf_counter()
    rate = (len(texts) - warm_up) / (ended - warm)
    print(f"nlp.pipe with records: {rate:.1f} documents/s after start-up, {len(texts) / (ended - started):.1f} with it")
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="JSON Lines with a text column; repeated if there are too few")
    parser.add_argument("count", type=int)
    parser.add_argument("--model", default="en_chemu_trf")
    parser.add_argument("--cores", type=int, default=psutil.cpu_count())
    parser.add_argument("--two-nodes", action="store_true", help="join a head and a second node through --address")
    args = parser.parse_args()
    texts = [document.text for document in itertools.islice(itertools.cycle(chemu.read(args.texts)), args.count)]
    print(f"{len(texts):,} documents, {len(set(texts)):,} distinct, on {args.cores} cores")
    with tempfile.TemporaryDirectory() as folder, two_nodes(args.cores) if args.two_nodes else nullcontext() as address:
        path = Path(folder, "texts.jsonl")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        options = ["--model", args.model, "--workers", str(args.cores), *(["--address", address] if address else [])]
        batch = time_batch(path, len(texts), options)
    print(f"chemu batch reaches {batch / time_pipe(texts, args.model, args.cores):.0%} of nlp.pipe, after start-up")


if __name__ == "__main__":
    main()
