"""Reports as one HTML file each, with no script and nothing fetched, and their data as JSON beside them."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from chemu.training.files import write_json

_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("chemu.annotation", "pages"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that reach from below `low` to above `high`."""
    step = next(s for power in range(12) for s in (10**power, 2 * 10**power, 5 * 10**power) if 6 * s >= high - low)
    first = math.floor(low / step)
    return [step * n for n in range(first, max(first + 1, math.ceil(high / step)) + 1)]


def _chart(curves: Mapping[str, Sequence[tuple[float, float]]], levels: Mapping[str, float]) -> dict[str, Any]:
    """Curves of F1 over labelled tokens, and level lines."""
    tokens, scores = zip(*(point for curve in curves.values() for point in curve), strict=True)
    scores = (*scores, *levels.values())
    return {"curves": curves, "levels": levels, "xs": _ticks(0, max(tokens)), "ys": _ticks(min(scores), max(scores))}


def _write(page: str, data: dict[str, Any], path: Path, **charts: Any) -> Path:
    write_json(path.with_suffix(".json"), data)
    path.write_text(_PAGES.get_template(page).render(**data, **charts), encoding="utf-8")
    return path


def write_report(data: dict[str, Any], folder: Path) -> Path:
    levels = {
        row["method"]: row["scores"]["f1"] for row in data["methods"] if row["scores"] and row["method"] != "Student"
    }
    chart = _chart({"Student": [(point["tokens"], point["f1"]) for point in data["curve"]]}, levels)
    return _write("report.html", data, folder / "report.html", chart=chart)


def write_simulation(data: dict[str, Any], folder: Path) -> Path:
    charts = {
        noise: _chart(
            {row["strategy"]: row["curve"] for row in data["rows"] if row["noise"] == noise},
            {"Full supervision": data["supervised"]["f1"]},
        )
        for noise in dict.fromkeys(row["noise"] for row in data["rows"])
    }
    return _write("simulation.html", data, folder / "simulation.html", charts=charts)
