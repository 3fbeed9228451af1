"""One step of the `annotate` workflow: turns project.yml's variables into a `chemu annotate` command."""

import argparse
import shlex
import sys
from pathlib import Path

from chemu.cli.main import main

EXAMPLES = Path(__file__).resolve().parents[1] / "corpus/annotation"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("step")
for variable in ("task", "runs", "parser", "endpoint", "llm", "options"):
    parser.add_argument(f"--{variable}", required=True)
args = parser.parse_args()

task = Path(args.task).expanduser().resolve()
work = Path(args.runs, "annotation", task.name)
pool, held_out, rules = task / "pool", task / "held-out", [task / "rules.jsonl"]
if args.parser:
    rules.append(task / "parsed-rules.jsonl")
rules = [file for file in rules if file.exists()]


def given(*names: str) -> list[str]:
    return [f"--{name}={getattr(args, name)}" for name in names if getattr(args, name)]


# weasel takes a value that begins with -- for an option of its own.
options = [f"--{option}" for option in shlex.split(args.options)]
by_model = ["--labelled-by-model=example"] if task.parent == EXAMPLES else []
supervised = ["--supervised", pool] if any(pool.rglob("*.ann")) else []
commands: dict[str, list] = {
    "init": [["init", task / "labels.toml", pool], held_out.exists() and ["import", held_out, "--held-out", *by_model]],
    "seed": [rules and ["seed", *rules, *given("parser"), *(["--seeds=20"] if by_model else [])]],
    "export": [["export", work / "brat", *options]],
    "import": [["import", work / "brat", *options]],
    "run": [["run", *given("endpoint", "llm"), *options]],
    "report": [(held_out.exists() or (work / "brat/held-out").exists()) and ["report", *supervised]],
    "package": [["package", task.name.lower().replace("-", "_").replace(" ", "_")]],
}
if not any(commands[args.step]):
    print(f"Skipped: {task} has no {'rules' if args.step == 'seed' else 'held-out sentences'}")
for step, *arguments in filter(None, commands[args.step]):
    if status := main(["annotate", step, str(work), *map(str, arguments)]):
        sys.exit(status)
