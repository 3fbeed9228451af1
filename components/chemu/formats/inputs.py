"""The files, folders and standard input of one run, as one stream of documents with distinct ids."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

from chemu.formats.archives import reporting
from chemu.formats.distinct_names import DistinctNames
from chemu.formats.document import Document, OnError, ReadError
from chemu.formats.reading import files_in, read_stream


class Input(NamedTuple):
    """`path` is None for standard input. `subfolder` is where the file lies below the folder that was named."""

    path: Path | None
    subfolder: Path = Path()

    @property
    def name(self) -> str:
        return str(self.path or "stdin")

    def stat(self) -> os.stat_result | None:
        try:
            return self.path.stat() if self.path else os.fstat(sys.stdin.fileno())
        except OSError:
            return None

    def is_file(self, other: os.stat_result) -> bool:
        return (own := self.stat()) is not None and os.path.samestat(own, other)

    def open(self) -> IO[bytes]:
        return self.path.open("rb") if self.path else open(sys.stdin.fileno(), "rb", closefd=False)


def find_inputs(paths: Iterable[str], on_error: OnError) -> list[Input]:
    """The path "-" is standard input. A file that is named twice is read once."""
    found: dict[str, Input] = {}
    for path in paths:
        if path == "-":
            found.setdefault(path, Input(None))
        elif not path:
            on_error(ReadError('""', "the path is empty"))
        elif files := list(files_in([path])):
            for file in files:
                found.setdefault(str(file.absolute()), Input(file, file.relative_to(path).parent))
        else:
            on_error(ReadError(path, "the folder holds no files"))
    return list(found.values())


def id_in_folder(id: str, number: str | None, file: str, subfolder: Path) -> str:
    """A document named after its file gets its subfolder too, as in a brat corpus, so that it matches its labels."""
    return (subfolder / id).as_posix() if id == Path(file).stem and not number else id


def read_inputs(
    inputs: Iterable[Input],
    *,
    on_error: OnError,
    text_column: str | None = None,
    encoding: str | None = None,
    on_read: Callable[[int], object] = lambda size: None,
) -> Iterator[Document]:
    """`on_read` is told how many more bytes were read, where the file can say."""
    distinct = DistinctNames()
    for input in inputs:
        with reporting(input.name, on_error), input.open() as file:
            position = 0
            for document in read_stream(
                file, input.name, text_column=text_column, encoding=encoding, on_error=on_error
            ):
                id = id_in_folder(document.id, document.number, input.name, input.subfolder)
                yield replace(document, id=distinct(id))
                if file.seekable() and file.tell() > position:
                    on_read(file.tell() - position)
                    position = file.tell()
