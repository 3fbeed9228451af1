"""Files to documents."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from chemu.formats.document import Document, ReadError

__all__ = ["Document", "ReadError", "files_in", "read", "read_stream"]

OnError = Callable[[ReadError], None]


def _raise(error: ReadError) -> None:
    raise error


def read_stream(
    file: BinaryIO,
    name: str,
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """The documents in an open binary file, which need not be seekable."""
    try:
        text = file.read().decode(encoding or "utf-8-sig")
    except UnicodeDecodeError:
        (on_error or _raise)(ReadError(name, "not UTF-8 text"))
    else:
        yield Document(Path(name).stem, text, name)


def read(
    path: str | os.PathLike[str],
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """The documents in a file. Each `ReadError` is raised, or handed to `on_error` while the rest go on."""
    try:
        with Path(path).open("rb") as file:
            yield from read_stream(file, str(path), text_column=text_column, encoding=encoding, on_error=on_error)
    except OSError as error:
        (on_error or _raise)(ReadError(str(path), error.strerror or str(error)))


def files_in(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Path]:
    """Each path that is not a folder, and the files in each folder, sorted, without hidden and `.ann` files."""
    for path in map(Path, paths):
        if path.is_dir():
            yield from files_in(sorted(p for p in path.iterdir() if p.name[0] != "." and p.suffix != ".ann"))
        else:
            yield path
