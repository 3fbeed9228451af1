"""Teach a small local pipeline new labels, by rules, an LLM annotator and active learning."""

import argparse
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path

from chemu.annotation.settings import STRATEGIES, LlmOptions, LoopOptions, Options, StudentOptions, flag
from chemu.cli.console import add_reading_options

_COMMANDS = {
    "init": "Fill WORK with your labels and unlabelled text. Given again, it updates the labels and adds text.",
    "seed": "Propose the first labelled sentences by rules.",
    "export": "Write the chosen sentences to a brat folder for correction, or to a .jsonl file.",
    "import": "Read corrections, or any labelled text, from brat.",
    "run": "Train, acquire, annotate and repeat, and save the student. A second run goes on from the first.",
    "train": "Save the student of all labels so far, and ask no LLM.",
    "status": "Count what was labelled by whom, and what was spent.",
    "report": "Write the learning curve, and compare rules, prompting, the student and full supervision.",
    "package": "Build the wheel of the student of all labels so far.",
    "simulate": "Compare the strategies on a labelled corpus, whose labels stand in for the annotator.",
}
_METAVARS = {int: "N", float: "NUMBER", str: "NAME"}


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not a share from 0 to 1")
    return float(text)


def _add_options(parser: argparse.ArgumentParser, title: str, kind: type[Options], without: str = "") -> None:
    """None stands for an option that was not given."""
    group = parser.add_argument_group(title)
    for option in fields(kind):
        name, of_type, help = flag(option.name), type(option.default), option.metadata["help"]
        if of_type is bool:
            group.add_argument(name, action=argparse.BooleanOptionalAction, help=help)
        elif option.name != without:
            choices = option.metadata.get("choices")
            metavar = None if choices else option.metadata.get("metavar", _METAVARS[of_type])
            default = "" if option.default == "" else f" ({option.default})"
            group.add_argument(name, type=of_type, choices=choices, metavar=metavar, help=help + default)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="step", required=True)
    steps = {name: commands.add_parser(name, help=help, description=help) for name, help in _COMMANDS.items()}
    for name in steps.keys() - {"simulate"}:
        steps[name].add_argument("work", type=Path, metavar="WORK", help="the folder that keeps labels and options")

    add = steps["init"].add_argument
    add("labels", type=Path, metavar="LABELS", help="a TOML file of labels with descriptions")
    add("paths", nargs="*", metavar="TEXT", help="files, folders or - for stdin, in any format that extract reads")
    add("--pool-size", type=_count, default=20_000, metavar="N", help="the most sentences to take (%(default)s)")
    add_reading_options(steps["init"])

    add = steps["seed"].add_argument
    add("rules", nargs="+", type=Path, metavar="RULES", help="JSON Lines files of patterns")
    add("--seeds", type=_count, default=100, metavar="N", help="sentences to propose (%(default)s)")
    add("--parser", metavar="NAME", help="the spaCy pipeline, by name or folder, whose parses the patterns match")

    add = steps["export"].add_argument
    add("out", type=Path, metavar="OUT", help="a folder, or a file that ends in .jsonl")
    add("--round", type=_count, metavar="N", help="only this round; 0 is the seeds")
    add("--held-out", type=_count, default=0, metavar="N", help="set N random sentences aside, to label for the report")

    add = steps["import"].add_argument
    add("brat", type=Path, metavar="BRAT", help="a brat folder or zip")
    add("--all-checked", action="store_true", help="exported files that are unchanged were checked too, and are right")
    add("--held-out", action="store_true", help="keep new sentences for the report, and do not learn from them")
    add("--person", default="", metavar="NAME", help="who labelled them")
    add("--labelled-by-model", metavar="NAME", help="record that this model labelled them, and no person")

    add = steps["report"].add_argument
    add("--supervised", type=Path, metavar="BRAT", help="a rightly labelled corpus, to show full supervision")
    add("--no-prompting", action="store_true", help="do not have the LLM label the held-out sentences")

    steps["package"].add_argument("name", metavar="NAME", help="the wheel is called <language>_NAME")

    add = steps["simulate"].add_argument
    add("train", type=Path, metavar="TRAIN", help="a brat folder or zip: the pool, and the annotator's answers")
    add("test", type=Path, metavar="TEST", help="a brat folder or zip to score on")
    add("out", type=Path, metavar="OUT", help="the folder for the runs and their report")
    add("--strategies", nargs="+", choices=STRATEGIES, default=STRATEGIES, help="beside random (all)")
    add("--noise", nargs="+", type=_share, default=[0.0, 0.25], metavar="SHARE", help="of wrong labels (0 0.25)")
    add("--repeats", type=_count, default=3, metavar="N", help="random seeds, from --random-seed on (%(default)s)")
    add("--score-every", type=_count, default=1, metavar="N", help="rounds, where it costs training (%(default)s)")

    _add_options(steps["run"], "the loop", LoopOptions)
    _add_options(steps["simulate"], "the loop", LoopOptions, without="strategy")
    for name in ("run", "report"):
        steps[name].add_argument("--retry-failed", action="store_true", help="ask again where an answer was unusable")
        _add_options(steps[name], "the LLM annotator", LlmOptions)
    for name in ("run", "train", "report", "simulate"):
        _add_options(steps[name], "the student", StudentOptions)
        steps[name].add_argument("--gpu", action="store_true", help="run the encoder on the GPU")


def run(args: argparse.Namespace) -> int:
    if not all(map(find_spec, ("openai", "sklearn"))):
        raise ValueError("annotate needs more libraries: in a clone, pip install '.[annotate]'")
    from chemu.cli import annotate_steps

    return annotate_steps.run(args)
