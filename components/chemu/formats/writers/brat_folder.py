"""A folder for brat: a `.txt` and an `.ann` file a document."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from chemu.formats.brat import write_brat
from chemu.formats.distinct_names import DistinctNames
from chemu.formats.extraction import Extraction
from chemu.schema import Annotation, Link, Mention

_MAX_DEPTH = 6
_MAX_NAME_BYTES = 120
# What some file system or brat's reader refuses, hides or takes for something else.
_UNSAFE = re.compile(r"[^\w .,()+-]|^[. -]|[. ]$|\.(?=(?:txt|ann)$)", re.IGNORECASE)
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


def _safe_name(name: str) -> str:
    name = _UNSAFE.sub("_", name.encode(errors="replace")[:_MAX_NAME_BYTES].decode(errors="ignore"))
    return f"x{name}" if not name or _WINDOWS_DEVICE.match(name) or name.startswith("__MACOSX") else name


def _annotation(extraction: Extraction, name: str) -> Annotation:
    mentions = [Mention(each["start"], each["end"], each["label"]) for each in extraction.entities]
    links = [
        Link(mentions[each["trigger"]], mentions[each["argument"]], each["label"])
        for each in extraction.relations or ()
    ]
    return Annotation(name, extraction.document.text, mentions, links)


def write_brat_folder(extractions: Iterable[Extraction], folder: Path) -> None:
    """A file is named after its document's id, in which "/" makes a subfolder."""
    # Windows and macOS take names that differ only in case for one.
    distinct = DistinctNames("-", lambda name: unicodedata.normalize("NFC", name).casefold())
    for extraction in extractions:
        name = "/".join(map(_safe_name, extraction.document.id.split("/", _MAX_DEPTH - 1)))
        write_brat(_annotation(extraction, distinct(name)), folder)
