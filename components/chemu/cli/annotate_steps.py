"""What each step of `chemu annotate` does and prints. Loaded only when one runs."""

import argparse
import json
import re
import sqlite3
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path

import filelock
import spacy
import transformers

from chemu.annotation import comparison, review, seeding, simulation
from chemu.annotation.loop import Point, point_after, run_loop
from chemu.annotation.project import Project, create_store
from chemu.annotation.report import write_report, write_simulation
from chemu.annotation.rules import read_rules
from chemu.annotation.sentences import Labelled
from chemu.annotation.settings import LoopOptions, StudentOptions
from chemu.annotation.store import FILE, HELD_OUT, SEEDS, Labelling, Store
from chemu.annotation.task import read_task
from chemu.cli.console import say
from chemu.formats.document import ReadError
from chemu.formats.inputs import find_inputs, read_inputs
from chemu.formats.writers.wording import counted, one_line
from chemu.training.packaging import build_wheel

Arguments = argparse.Namespace


def _say_counts(counts: Counter[str]) -> None:
    for kind, count in counts.items():
        say(f"{kind}: {count:,}")


def _corpus(path: Path, labels: list[str] | None = None) -> list[Labelled]:
    skipped = Counter[str]()
    sentences = [sentence for _, sentence in review.read_labelled(path, labels, skipped)]
    _say_counts(skipped)
    if not any(sentence.mentions for sentence in sentences):
        raise ValueError(f"{path}: no entities")
    return sentences


def _progress(point: Point) -> str:
    name = f"round {point.round}" if point.round else "seeds"
    score = f", F1 {point.f1:.1f}" if point.counts else ""
    return f"{name}: {counted(point.sentences, 'sentence')} and {counted(point.tokens, 'token')} labelled{score}"


def _init(args: Arguments) -> int:
    task, skipped, errors = read_task(args.labels), Counter[str](), list[ReadError]()
    store = create_store(args.work, task)
    inputs = find_inputs(args.paths, errors.append)
    documents = read_inputs(inputs, on_error=errors.append, text_column=args.text_column, encoding=args.encoding)
    seeding.fill_pool(store, documents, args.pool_size, skipped)
    for error in errors:
        say(error)
    _say_counts(skipped)
    say(f"{args.work}: {counted(len(task.labels), 'label')}, and {counted(len(store.pool()), 'sentence')} in the pool")
    return int(bool(errors))


def _seed(args: Arguments, project: Project) -> None:
    store, task = project.store, project.task
    rules = [rule for path in args.rules for rule in read_rules(path, task.labels)]
    project.seed(", ".join(path.name for path in args.rules), rules, args.seeds)
    project.remember_options()
    seeds = store.labelled(SEEDS)
    spans = Counter(mention.label for item in seeds for mention in item.labelled.mentions)
    say(f"{counted(len(seeds), 'seed')}, with spans of {', '.join(f'{name}: {spans[name]}' for name in task.labels)}")


def _export(args: Arguments, project: Project) -> None:
    store = project.store
    seeding.hold_out(store, args.held_out, project.student.random_seed)
    items = store.items(HELD_OUT, store.last_round) if args.round is None else store.items(args.round, args.round)
    if args.held_out and args.round is not None:
        items += store.items(HELD_OUT, HELD_OUT)
    if not items:
        raise ValueError("there is nothing to export: no such sentences have been chosen yet")
    if args.out.suffix == ".jsonl":
        review.export_json_lines(items, args.out)
        written = len(items)
    else:
        written = review.export_brat(items, project.task.labels, args.out)
    kept = f"; {len(items) - written:,} were there already, and are left as they are" if written < len(items) else ""
    say(f"{counted(written, 'sentence')} written to {args.out}{kept}")


def _import(args: Arguments, project: Project) -> None:
    by = (
        Labelling("model", args.labelled_by_model, ())
        if args.labelled_by_model
        else Labelling("person", args.person, ())
    )
    options = {"all_checked": args.all_checked, "held_out": args.held_out}
    _say_counts(review.import_brat(project.store, args.brat, project.task.labels, by, **options))


def _train(args: Arguments, project: Project) -> None:
    print(project.save_student())
    project.remember_options()


def _run(args: Arguments, project: Project) -> None:
    store, annotator = project.store, project.llm_annotator()
    project.remember_options()
    if unchecked := comparison.status(project)["rounds"][SEEDS]["rule"]:
        say(
            f"{counted(unchecked, 'seed')} with the rules' labels, unchecked: the LLM and the student will imitate them"
        )
    for round in run_loop(store, project.trainer, annotator, project.loop):
        batch, point = store.items(round, round), point_after(round, store, project.trainer, store.held_out())
        failed, dropped = sum(not item.labelling for item in batch), sum(item.dropped for item in batch)
        faults = (
            f"; {counted(failed, 'failed answer')}, {counted(dropped, 'span')} dropped" if failed or dropped else ""
        )
        say(_progress(point) + faults)
    if store.last_round < project.loop.rounds:
        say("the pool is used up")
    _train(args, project)


def _status(args: Arguments, project: Project) -> None:
    print(json.dumps(comparison.status(project), indent=2, ensure_ascii=False))


def _report(args: Arguments, project: Project) -> None:
    supervised = _corpus(args.supervised, list(project.task.labels)) if args.supervised else []
    data = comparison.compare(project, supervised, ask=not args.no_prompting)
    project.remember_options()
    print(f"{'':18}{'precision':>10}{'recall':>8}{'F1':>8}")
    for row in data["methods"]:
        scores = "{precision:10.1f}{recall:8.1f}{f1:8.1f}".format(**row["scores"]) if row["scores"] else f"{'':26}"
        print(f"{row['method']:18}{scores}  {one_line(row['note'])}")
    say(f"the learning curve is in {write_report(data, args.work)}")


def _package(args: Arguments, project: Project) -> None:
    if not re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)*", args.name):
        raise ValueError(f"the name {args.name!r} must be small letters and digits, with _ between words")
    with redirect_stdout(sys.stderr):
        wheel = build_wheel(spacy.load(project.save_student()), args.name, args.work / "dist")
    print(wheel)


def _simulate(args: Arguments) -> int:
    if not args.repeats or not args.score_every:
        raise ValueError("--repeats and --score-every must be 1 or more")
    loop, student = LoopOptions.among(vars(args)), StudentOptions.among(vars(args))
    runs = simulation.Simulation(_corpus(args.train), _corpus(args.test), args.out, student)

    def show(run: simulation.Run, point: Point) -> None:
        say(f"{run.strategy}, noise {run.noise:g}, seed {run.seed}, {_progress(point)}")

    rows = simulation.compare(
        runs,
        loop,
        noises=args.noise,
        strategies=args.strategies,
        seeds=args.repeats,
        score_every=args.score_every,
        on_point=show,
    )
    page = write_simulation(
        {"format_version": comparison.FORMAT_VERSION, "rows": rows, "supervised": runs.supervised()}, args.out
    )
    print(f"{'noise':<7}{'strategy':18}{'tokens':>9}{'F1':>7}  share of random's tokens to match its last F1")
    for row in rows:
        (tokens, f1), share = row["curve"][-1], row["tokens_to_match"]
        matched = "never" if share is None else f"{share:.0%}"
        print(f"{row['noise']:<7g}{row['strategy']:18}{tokens:9,.0f}{f1:7.1f}  {matched}")
    say(f"the learning curves are in {page}")
    return 0


_IN_PROJECT = {
    "seed": _seed,
    "export": _export,
    "import": _import,
    "run": _run,
    "train": _train,
    "status": _status,
    "report": _report,
    "package": _package,
}


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Two runs at once would pay for the same answers. The system frees the lock after a kill."""
    try:
        with filelock.FileLock(folder / "lock", timeout=0):
            yield
    except filelock.Timeout:
        raise ValueError(f"another `chemu annotate` is working in {folder}") from None


def _in_project(args: Arguments) -> int:
    project = Project(Store(args.work), vars(args))
    with nullcontext() if args.step == "status" else _alone_in(args.work):
        if getattr(args, "retry_failed", False):
            project.store.forget_failures()
        _IN_PROJECT[args.step](args, project)
    return 0


def run(args: Arguments) -> int:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if getattr(args, "gpu", False) and not spacy.prefer_gpu():
        raise ValueError("--gpu needs CUDA and CuPy, which the extra cuda12x or cuda13x installs")
    try:
        return {"init": _init, "simulate": _simulate}.get(args.step, _in_project)(args)
    except sqlite3.Error as error:
        folder = args.out if args.step == "simulate" else args.work
        raise ValueError(f"{folder}: its {FILE} or vectors.sqlite cannot be used: {error}") from None
