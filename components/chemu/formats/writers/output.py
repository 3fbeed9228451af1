"""Chooses the writer for a format and a destination."""

import importlib.util
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from chemu.formats.extraction import Extraction
from chemu.formats.writers import destinations
from chemu.formats.writers.brat_folder import write_brat_folder
from chemu.formats.writers.json_lines import write_json_lines
from chemu.formats.writers.spreadsheet import write_csv
from chemu.formats.writers.table import write_table

_ORD_ENCODINGS = {".pb": "binary", ".binpb": "binary", ".pbtxt": "text", ".txtpb": "text", ".json": "json"}
_SUFFIXES = {
    "table": (".txt",),
    "jsonl": (".jsonl", ".ndjson"),
    "csv": (".csv",),
    "brat": (),
    "html": (".html", ".htm"),
    "ord": (".pb", ".binpb", ".pbtxt", ".txtpb"),
}
FORMATS = tuple(_SUFFIXES)


def _suffix(path: Path | None) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix if path else ""


def format_of(path: Path) -> str:
    for format, suffixes in _SUFFIXES.items():
        if _suffix(path) in suffixes:
            return format
    raise ValueError(f"{path}: the name does not tell the format; give --format ({', '.join(FORMATS)})")


@dataclass(frozen=True)
class Output:
    """Refuses at once what could not be written. Without a `path` it writes to standard output.

    `creator`, as "Name <address>", is who the Open Reaction Database should credit with the records.
    """

    format: str
    path: Path | None = None
    creator: str | None = None

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise ValueError(f"There is no format {self.format!r}; choose from {', '.join(FORMATS)}.")
        if self.format == "brat":
            destinations.check_folder(self.path)
        else:
            destinations.check_file(self.path)
        if self.format == "ord":
            self._check_ord()

    def _check_ord(self) -> None:
        if importlib.util.find_spec("ord_schema") is None:
            raise ValueError("The format ord needs ord-schema: in a clone, pip install '.[ord]'")
        if _suffix(self.path) == ".parquet":
            raise ValueError(f"{self.path}: Parquet is not written; use one of {', '.join(_ORD_ENCODINGS)}")
        from chemu.formats.writers.ord_dataset import person_of

        person_of(self.creator)

    @property
    def needs_reactions(self) -> bool:
        return self.format in ("csv", "ord")

    def write(self, extractions: Iterable[Extraction], on_note: Callable[[str], None] = lambda note: None) -> None:
        """The destination changes only once all is written. `on_note` is told what the format could not hold."""
        if self.format == "brat":
            assert self.path
            with destinations.new_folder(self.path) as folder:
                write_brat_folder(extractions, folder)
        elif self.format == "ord":
            from chemu.formats.writers.ord_dataset import write_ord

            with destinations.binary_file(self.path) as file:
                write_ord(extractions, file, _ORD_ENCODINGS.get(_suffix(self.path), "text"), self.creator, on_note)
        elif self.format == "html":
            from chemu.formats.writers.report import write_report

            with destinations.text_file(self.path) as text:
                write_report(extractions, text)
        else:
            with destinations.text_file(self.path) as text:
                {"table": write_table, "jsonl": write_json_lines, "csv": write_csv}[self.format](extractions, text)
