"""The files that a folder, a glob or an fsspec URL names."""

import glob
import os
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import IO, Any, NamedTuple

import fsspec
from fsspec.implementations.local import LocalFileSystem

from chemu.batch.schema import storable
from chemu.formats.inputs import Input
from chemu.formats.reading import files_in, is_passed_over

# What fsspec's file systems call the things that change with a file's content.
_VERSION_KEYS = ("ETag", "etag", "md5Hash", "generation", "CRC", "mtime", "LastModified", "last_modified", "created")


class Source(NamedTuple):
    """One file. `name` is its absolute path or its URL, and `version` changes when it does."""

    name: str
    path: str
    subfolder: str
    size: int
    version: str
    filesystem: Any = None

    def open(self) -> IO[bytes]:
        return self.filesystem.open(self.path, "rb") if self.filesystem else Path(self.path).open("rb")


def _above_wildcards(pattern: str) -> Path:
    return Path(*takewhile(lambda part: not glob.has_magic(part), Path(pattern).parts))


def _local(pattern: str, out_dir: Path) -> Iterator[Source]:
    is_glob = glob.has_magic(pattern) and not os.path.lexists(pattern)
    named = _above_wildcards(pattern) if is_glob else Path(pattern)
    root = named.resolve()
    if is_glob:
        # Unlike Path.glob, this leaves hidden files out and follows links.
        matches = sorted(glob.iglob(str(Path(pattern).relative_to(named)), root_dir=root, recursive=True))  # noqa: PTH207
        paths = [root / match for match in matches if not any(map(is_passed_over, Path(match).parts))]
    elif root.is_dir():
        paths = [root]
    else:
        paths = [named.parent.resolve() / named.name] if os.path.lexists(named) else []
    for path in dict.fromkeys(files_in(paths)):
        if not path.is_relative_to(out_dir):
            stat = Input(path).stat()
            size, changed = (stat.st_size, stat.st_mtime_ns) if stat else (0, 0)
            subfolder = path.relative_to(root).parent if path.is_relative_to(root) else Path()
            yield Source(storable(str(path)), str(path), str(subfolder), size, f"{size} {changed}")


def _remote(url: str, filesystem: Any, pattern: str) -> Iterator[Source]:
    root = _above_wildcards(pattern)
    found: dict[str, dict] = {}
    for path, info in (filesystem.glob(pattern, detail=True) if glob.has_magic(pattern) else {pattern: {}}).items():
        found.update({path: info} if info.get("type") == "file" else filesystem.find(path, detail=True))
    # In a chain such as zip://a.xml::s3://patents/week.zip, the rest says which archive.
    _, link, rest = url.partition("::")
    for path, info in sorted(found.items(), key=lambda item: Path(item[0])):
        below = Path(path).relative_to(root) if Path(path).is_relative_to(root) else Path(Path(path).name)
        if not any(map(is_passed_over, below.parts)):
            size, changed = info.get("size") or 0, next((info[key] for key in _VERSION_KEYS if info.get(key)), "")
            name = storable(filesystem.unstrip_protocol(path) + link + rest)
            yield Source(name, path, str(below.parent), size, f"{size} {changed}", filesystem)


def find_sources(input: str, out_dir: Path) -> list[Source]:
    """In the order of `chemu extract`. An output folder inside the input is left out."""
    try:
        filesystem, path = fsspec.url_to_fs(input) if "://" in input else (None, input)
    except ImportError as error:
        raise ValueError(f"{input}: {error}") from None
    if filesystem and not isinstance(filesystem, LocalFileSystem):
        sources = list(_remote(input, filesystem, path))
    else:
        sources = list(_local(path, out_dir.resolve())) if path else []
    if not sources:
        raise ValueError(f"{input}: no files found")
    return sources
