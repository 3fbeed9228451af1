"""JSON Lines: one object a document."""

import json
import re
from collections.abc import Iterable
from typing import IO

from chemu.formats.extraction import Extraction

# JSON allows these unescaped, but terminals obey some, and some readers end a line at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def json_line(extraction: Extraction) -> str:
    line = json.dumps(extraction.to_dict(), ensure_ascii=False, allow_nan=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def write_json_lines(extractions: Iterable[Extraction], file: IO[str]) -> None:
    for extraction in extractions:
        file.write(json_line(extraction))
        file.flush()
