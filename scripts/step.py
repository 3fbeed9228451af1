"""Runs one command of project.yml."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import spacy
import transformers
from thinc.api import set_gpu_allocator

from chemu.training import ablations, comparison, selection, steps
from chemu.training.project import Project

DATA = ("chemu", "domain_text", "rehearsal_text", "blurb")


def main() -> None:
    commands: dict[str, Callable[[Project], None]] = {
        "check": steps.check,
        "convert": steps.convert,
        "post-train": steps.post_train,
        "select": selection.select,
        "train": steps.train,
        "folds": steps.train_folds,
        "ensemble": steps.ensemble,
        "teach": lambda project: steps.teach(project, only),
        "label": steps.label,
        "distil": lambda project: steps.distil(project, only),
        "student": steps.adopt_student,
        "rules": steps.rules,
        "evaluate": steps.evaluate,
        "compare": comparison.compare,
        "package": steps.package,
        "release": steps.release,
        "ablate": lambda project: ablations.ablate(project, only),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("--profile", default="demo")
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--gpu", type=int, default=-1)
    parser.add_argument("--processes", type=int, default=1)
    for name in (*DATA, "only"):
        parser.add_argument(f"--{name}", default="")
    args = parser.parse_args()
    only = args.only.replace(",", " ").split()

    # Otherwise every run lists the pretraining heads that it does not load.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    data = {name: getattr(args, name) for name in DATA}
    project = Project(profile=args.profile, data=data, runs=args.runs, gpu=args.gpu, processes=args.processes)
    try:
        if args.gpu >= 0 and args.command != "post-train":
            spacy.require_gpu(args.gpu)
            set_gpu_allocator("pytorch")
        commands[args.command](project)
    except (ValueError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{args.command}: {error}")


if __name__ == "__main__":
    main()
