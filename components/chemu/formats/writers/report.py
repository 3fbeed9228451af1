"""One self-contained HTML page: each reaction drawn beside its highlighted text."""

import base64
import hashlib
from collections.abc import Iterable
from importlib.resources import files
from typing import IO

import jinja2

from chemu.formats.extraction import Extraction
from chemu.formats.writers import wording
from chemu.formats.writers.cards import cards_of
from chemu.formats.writers.drawing import draw
from chemu.schema import COLORS


def _asset(name: str) -> str:
    return files("chemu.formats.writers").joinpath(name).read_text(encoding="utf-8")


def write_report(extractions: Iterable[Extraction], file: IO[str]) -> None:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    script = _asset("report.js")
    page = environment.from_string(_asset("report.html")).generate(
        extractions=extractions,
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        colors=COLORS,
        cards_of=cards_of,
        draw=draw,
        wording=wording,
    )
    for part in page:
        file.write(part)
