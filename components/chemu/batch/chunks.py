"""Files to chunks of raw documents, each about a second of a worker's time. This runs in Ray's readers."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

import numpy
import pyarrow as pa

from chemu.batch.schema import storable
from chemu.batch.settings import Settings
from chemu.batch.sources import Source
from chemu.batch.supervisor import packed, unpacked
from chemu.formats.archives import reporting
from chemu.formats.distinct_names import DistinctNames
from chemu.formats.extraction import BATCH_CHARACTERS
from chemu.formats.reading import RawDocument, ReadError, cut_stream

CHUNK_DOCUMENTS = 32
_GROUP_FILES, _GROUP_BYTES = 1024, 8_000_000


class Assignment(NamedTuple):
    """A file to read. `known` holds the sorted fingerprints of its documents that are in the output already."""

    file: int
    source: Source
    known: numpy.ndarray


class Entry(NamedTuple):
    """One document. `name` is its id within its file, and `cause` says why it could not be cut from it."""

    file: int
    position: int
    name: str
    fingerprint: int
    cause: str | None = None


class End(NamedTuple):
    """A file was read to its end. It gave `count` entries, and no longer has the documents `gone`."""

    file: int
    count: int  # type: ignore[assignment]
    gone: list[int]


@dataclass
class Note:
    """What the driver needs to know of a chunk. `sent` are the documents that went to a worker."""

    sent: list[Entry] = field(default_factory=list)
    unreadable: list[Entry] = field(default_factory=list)
    ends: list[End] = field(default_factory=list)
    bytes_read: int = 0
    bytes_skipped: int = 0


def grouped(assignments: Iterable[Assignment]) -> Iterator[list[Assignment]]:
    """One reader's task each: a large file, or many small ones."""
    group: list[Assignment] = []
    size = 0
    for assignment in assignments:
        group.append(assignment)
        size += assignment.source.size
        if size >= _GROUP_BYTES or len(group) == _GROUP_FILES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _fingerprint(name: str, content: str | bytes) -> int:
    digest = hashlib.sha256(name.encode() + b"\0")
    digest.update(content if isinstance(content, bytes) else content.encode())
    return int.from_bytes(digest.digest()[:8], signed=True)


def _position(file: IO[bytes]) -> int:
    return file.tell() if file.seekable() else 0


def _cut(source: Source, settings: Settings) -> Iterator[tuple[RawDocument | ReadError, int]]:
    """Each document or error, with how far into the file it lies."""
    errors: list[ReadError] = []
    options = {"text_column": settings.text_column, "encoding": settings.encoding}
    try:
        with reporting(source.name, errors.append), source.open() as file:
            for raw in cut_stream(file, storable(source.path), on_error=errors.append, **options):
                yield from ((error, _position(file)) for error in errors)
                yield raw, _position(file)
                errors.clear()
    except Exception as error:  # Remote file systems raise their own kinds, and one file must not end the run.
        errors.append(ReadError(source.name, f"{type(error).__name__}: {error}"))
    yield from ((error, source.size) for error in errors)


class Reader:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def __call__(self, batch: pa.Table) -> Iterator[pa.Table]:
        for group in unpacked(batch):
            self._start_chunk()
            for assignment in group:
                yield from self._read(assignment)
            yield self._take_chunk()

    def _start_chunk(self) -> None:
        self.note = Note()
        self.documents: list[bytes] = []

    def _take_chunk(self) -> pa.Table:
        chunk = packed((self.documents, pickle.dumps(self.note)))
        self._start_chunk()
        return chunk

    def _is_full(self) -> bool:
        entries = len(self.note.sent) + len(self.note.unreadable)
        return entries == CHUNK_DOCUMENTS or sum(map(len, self.documents)) >= BATCH_CHARACTERS

    def _read(self, assignment: Assignment) -> Iterator[pa.Table]:
        file, source, known = assignment
        path, distinct = storable(source.path), DistinctNames()
        is_seen = numpy.zeros(len(known), bool)
        count = offset = 0
        broke_off = False
        for position, (found, reached) in enumerate(_cut(source, self.settings)):
            size, offset = max(0, reached - offset), max(offset, reached)
            if isinstance(found, ReadError):
                inside = found.args[0].removeprefix(source.name).removeprefix(path)
                name, cause = distinct(storable(Path(path).stem + inside)), storable(str(found))
                entry = Entry(file, position, name, _fingerprint(name, cause), cause)
                broke_off |= not inside
            else:
                name = distinct(storable(found.id))
                entry = Entry(file, position, name, _fingerprint(name, found.content))
            index = known.searchsorted(entry.fingerprint)
            if index < len(known) and known[index] == entry.fingerprint:
                is_seen[index] = True
                self.note.bytes_skipped += size
                continue
            if self._is_full():
                yield self._take_chunk()
            count += 1
            self.note.bytes_read += size
            if isinstance(found, ReadError):
                self.note.unreadable.append(entry)
            else:
                self.note.sent.append(entry)
                self.documents.append(pickle.dumps(found._replace(id=name)))
        self.note.bytes_read += max(0, source.size - offset)
        # Where reading broke off, what was not reached may well be there still.
        self.note.ends.append(End(file, count, [] if broke_off else known[~is_seen].tolist()))
