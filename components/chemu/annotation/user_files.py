"""The text of a small file that the user wrote."""

from pathlib import Path

from chemu.formats.streams import encoding_of, unreadable

MAX_BYTES = 20_000_000


def text_of(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    text = data.decode(encoding_of(data, None), "surrogateescape")
    if cause := unreadable(text):
        raise ValueError(f"{path}: {cause.partition(';')[0]}; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
