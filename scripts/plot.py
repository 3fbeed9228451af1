"""Draws what `weasel run compare` measured: python scripts/plot.py runs/cpu/comparison.json FOLDER"""

import argparse
import json
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

_MARKS = {"member": "0.55", "teacher": "tab:purple", "student": "tab:blue", "pipeline": "tab:red"}


def accuracy_against_speed(models: dict[str, Any], rates: dict[str, str]) -> Figure:
    figure = Figure((8, 4.5), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Snippets a second", ylabel="Exact F1 for entities, on dev")
    for name, figures in models.items():
        place = figures["texts_a_second"], figures["entity"]
        axes.scatter(*place, color=_MARKS[name.split()[0]])
        # The pipeline is one of the students, so their names go to opposite sides.
        shift, side = (-6, "right") if name.startswith("pipeline") else (6, "left")
        axes.annotate(name, place, (shift, -3), textcoords="offset points", ha=side, fontsize=8)
    for name, rate in rates.items():
        axes.axvline(float(rate), color="0.4", linestyle=":")
        axes.text(float(rate), 0.02, f" {name}", transform=axes.get_xaxis_transform(), fontsize=8)
    axes.xaxis.set_major_formatter(ScalarFormatter())
    axes.margins(0.15, 0.1)
    return figure


def reliability(bins: list[dict[str, float]]) -> Figure:
    figure = Figure((4.5, 4.5), layout="constrained")
    axes = figure.add_subplot(xlabel="Mean score", ylabel="Share exactly right, on dev", xlim=(0, 1.05), ylim=(0, 1.05))
    axes.plot((0, 1), (0, 1), color="0.4", linestyle=":")
    axes.plot(*([each[name] for each in bins] for name in ("mean_score", "share_right")), marker="o")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rate", action="append", default=[], metavar="NAME=N", help="a baseline that has no F1")
    args = parser.parse_args()
    measured, rates = json.loads(args.comparison.read_text()), dict(rate.split("=") for rate in args.rate)
    accuracy_against_speed(measured["models"], rates).savefig(args.folder / "accuracy-speed.png", dpi=110)
    reliability(measured["reliability"]).savefig(args.folder / "reliability.png", dpi=90)


if __name__ == "__main__":
    main()
