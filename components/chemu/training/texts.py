"""Unlabelled text, streamed."""

import json
from collections.abc import Iterator
from pathlib import Path

import smart_open

from chemu.text.normal_form import normal_form


def read_texts(path: Path) -> Iterator[str]:
    """Texts in normal form from a file or a folder: one a line, or the `text` of JSON Lines, compressed or not."""
    for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
        with smart_open.open(file, encoding="utf-8-sig") as lines:
            for line in filter(str.strip, lines):
                yield normal_form(
                    json.loads(line)["text"] if {".jsonl", ".json", ".ndjson"} & {*file.suffixes} else line
                )
