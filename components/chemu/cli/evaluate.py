"""Score a pipeline, or saved predictions, against labels in brat format, by ChEMU's measures."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from chemu import scoring
from chemu.cli.console import add_model_options, load_model, progress_bar, say
from chemu.formats.brat import read_brat
from chemu.formats.predictions import pair_up, predict
from chemu.formats.writers.wording import counted, one_line
from chemu.schema import Annotation
from chemu.training.corpus import gold_doc

_MATCHES = ("exact", "relaxed")
_MEASURES = ("precision", "recall", "f1")
_TITLES = {"entity": "Entities", "trigger": "Triggers", "event": "Events"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, metavar="GOLD", help="a brat folder or zip")
    parser.add_argument("--predicted", type=Path, metavar="DIR", help="a brat folder or zip to score; no model is run")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    add_model_options(parser)


def _read(path: Path) -> list[Annotation]:
    skipped = Counter[str]()
    annotations = read_brat(path, skipped)
    for kind, count in skipped.items():
        say(f"{path}: {kind}: {count}")
    return annotations


def _predictions(args: argparse.Namespace, golds: list[Annotation]) -> Iterable[Annotation]:
    if args.predicted:
        return _read(args.predicted)
    nlp, lost = load_model(args), Counter[str]()
    for gold in golds:
        gold_doc(nlp.make_doc(gold.text), gold, lost)
    for kind, count in lost.items():
        say(f"{args.gold}: {kind}: {count}; the pipeline cannot represent them, and they count against recall")
    return progress_bar(predict(nlp, golds), total=len(golds), unit=" texts")


def _figures(counts: scoring.Counts) -> dict[str, Any]:
    return {**{name: round(100 * getattr(counts, name), 2) for name in _MEASURES}, **vars(counts)}


def _table(report: dict[str, Any]) -> Iterator[str]:
    width = max(len(one_line(label)) for kind in _TITLES for label in (*report["exact"][kind]["labels"], kind)) + 3
    groups = "".join(f"  {f' {match} ':-^28}" for match in _MATCHES)
    yield f"{counted(report['texts'], 'text'):<{width}}{'':14}{groups}"
    yield f"{'':{width}}{'gold':>7}{'found':>7}" + f"{'precision':>12}{'recall':>9}{'F1':>9}" * len(_MATCHES)
    for kind, title in _TITLES.items():
        totals = [report[match][kind] for match in _MATCHES]
        by_label = [
            (f"  {one_line(label)}", [each["labels"][label] for each in totals]) for label in totals[0]["labels"]
        ]
        for name, figures in [(title, totals), *by_label]:
            shares = "".join(f"{each['precision']:12.2f}{each['recall']:9.2f}{each['f1']:9.2f}" for each in figures)
            yield f"{name:<{width}}{figures[0]['gold']:7}{figures[0]['found']:7}{shares}"


def run(args: argparse.Namespace) -> int:
    golds = _read(args.gold)
    pairs = pair_up(_predictions(args, golds), golds, say)
    report: dict[str, Any] = {"texts": len(golds)}
    for match in _MATCHES:
        report[match] = {
            kind: {
                **_figures(scoring.total(by_label)),
                "labels": {label: _figures(counts) for label, counts in by_label.items()},
            }
            for kind, by_label in scoring.score(pairs, relaxed=match == "relaxed").items()
        }
    print(json.dumps(report, indent=2) if args.json else "\n".join(_table(report)))
    return 0
