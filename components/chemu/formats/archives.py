"""The files inside zip and gzip archives, as streams."""

import gzip
import io
import lzma
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePath, PurePosixPath
from typing import IO, Any, NamedTuple

from chemu.formats.document import OnError, RawDocument, ReadError
from chemu.formats.limits import FREELY_UNPACKED_BYTES, MAX_ARCHIVE_DEPTH, MAX_PACKING_RATIO

HEAD_BYTES = 16_384
# What patent offices pack beside the text: drawings, structure files and schemas.
_ATTACHMENTS = {".tif", ".tiff", ".png", ".jpg", ".jpeg", ".gif", ".cdx", ".mol", ".nb", ".dtd", ".ent", ".ann"}
_DAMAGE = EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile, NotImplementedError


class Member(NamedTuple):
    """A file that is not an archive. `head` is its first bytes, which `stream` has yet to give."""

    stream: IO[bytes]
    head: bytes
    name: PurePosixPath
    where: str


class _Bomb(Exception):
    """Ends the whole archive, where other faults end one member."""


class _Metered(io.RawIOBase):
    """Reports each read's size. It fills each buffer, so that a peek at a pipe sees a whole head."""

    def __init__(self, file: Any, count: Callable[[int], None]) -> None:
        self.file, self.count = file, count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        filled = 0
        wanted = min(len(buffer), HEAD_BYTES)
        while filled < wanted and (data := self.file.read(wanted - filled)):
            buffer[filled : filled + len(data)] = data
            filled += len(data)
        self.count(filled)
        return filled


@contextmanager
def reporting(where: str, on_error: OnError) -> Iterator[None]:
    """Hand what goes wrong in reading a stream to `on_error`."""
    try:
        yield
    except _DAMAGE as error:
        on_error(ReadError(where, f"damaged or unsupported archive ({error})"))
    except OSError as error:
        on_error(ReadError(where, error.strerror or str(error)))


def _opened(opener: Callable[[Any], Any], what: Any) -> Any:
    try:
        return opener(what)
    except ValueError as error:  # How zipfile fails on a damaged index.
        raise zipfile.BadZipFile(error) from None


class _Unpacker:
    def __init__(self, on_error: OnError) -> None:
        self.on_error = on_error
        self.packed = self.unpacked = 0

    def count_packed(self, size: int) -> None:
        self.packed += size

    def count_unpacked(self, size: int) -> None:
        self.unpacked += size
        self.refuse_past_ratio(self.unpacked)

    def refuse_past_ratio(self, size: int) -> None:
        if size > max(FREELY_UNPACKED_BYTES, MAX_PACKING_RATIO * self.packed):
            raise _Bomb

    def members(self, file: Any, name: PurePosixPath, where: str, depth: int) -> Iterator[Member]:
        stream = io.BufferedReader(_Metered(file, self.count_unpacked if depth else self.count_packed), HEAD_BYTES)
        head = stream.peek(HEAD_BYTES)
        is_gzip, is_zip = head.startswith(b"\x1f\x8b"), head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        if not is_gzip and not is_zip:
            yield Member(stream, head, name, where)
        elif depth == MAX_ARCHIVE_DEPTH:
            self.on_error(ReadError(where, f"archives nested deeper than the limit of {MAX_ARCHIVE_DEPTH}"))
        elif is_gzip:
            inner_name = name.with_suffix("") if name.suffix.lower() == ".gz" else name
            yield from self.members(gzip.GzipFile(fileobj=stream), inner_name, where, depth + 1)
        else:
            with ExitStack() as stack:
                # A zip's index is at its end.
                if depth or not file.seekable():
                    file = stack.enter_context(tempfile.TemporaryFile())
                    shutil.copyfileobj(stream, file)
                if not depth:
                    self.packed = file.seek(0, io.SEEK_END)
                yield from self.zip_members(stack.enter_context(_opened(zipfile.ZipFile, file)), where, depth)

    def zip_members(self, archive: zipfile.ZipFile, where: str, depth: int) -> Iterator[Member]:
        if {"[Content_Types].xml", "META-INF/manifest.xml"} & set(archive.namelist()):
            self.on_error(ReadError(where, "an office document or workbook; save it as text, CSV, HTML or PDF"))
            return
        entries = sorted(filter(_holds_text, archive.infolist()), key=lambda entry: entry.filename)
        # The EPO packs each patent twice.
        copies = {entry.filename[:-3] + "pdf" for entry in entries if entry.filename.endswith(".xml")}
        entries = [entry for entry in entries if entry.filename not in copies]
        self.refuse_past_ratio(self.unpacked + sum(entry.file_size for entry in entries))
        if not entries and not depth:
            self.on_error(ReadError(where, "the archive holds no documents"))
        for entry in entries:
            inside = f"{where}, {entry.filename}"
            if entry.flag_bits & 1:
                self.on_error(ReadError(inside, "encrypted; unpack it first"))
                continue
            with reporting(inside, self.on_error), _opened(archive.open, entry) as file:
                yield from self.members(file, PurePosixPath(entry.filename), inside, depth + 1)


def _holds_text(entry: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(entry.filename)
    is_hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)
    return not (entry.is_dir() or is_hidden or path.suffix.lower() in _ATTACHMENTS or path.name == "TOC.xml")


def unpack(
    file: IO[bytes], name: str, cut: Callable[[Member], Iterator[RawDocument]], on_error: OnError
) -> Iterator[RawDocument]:
    """What `cut` makes of the file, or of each file in it if it is an archive."""
    try:
        with reporting(name, on_error):
            for member in _Unpacker(on_error).members(file, PurePosixPath(PurePath(name).name), name, 0):
                with reporting(member.where, on_error):
                    yield from cut(member)
    except _Bomb:
        on_error(ReadError(name, f"unpacks to over {MAX_PACKING_RATIO} times its size, the limit; unpack it first"))
