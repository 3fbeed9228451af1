"""Files and folders that appear whole or not at all."""

import codecs
import gzip
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any


def _check_writable(path: Path) -> None:
    nearest = next(each for each in (path, *path.resolve().parents) if each.exists())
    if nearest != path and not nearest.is_dir():
        raise ValueError(f"{path}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise ValueError(f"{path}: no permission to write there")


def check_file(path: Path | None) -> None:
    if path and path.is_dir():
        raise ValueError(f"{path}: is a folder, and this format is written to one file")
    if path:
        _check_writable(path)


def check_folder(path: Path | None) -> None:
    """Files already there may hold someone's corrections, and would be mixed with the new ones."""
    if path is None:
        raise ValueError("The format brat is written to a folder: name one with -o.")
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise ValueError(f"{path}: already exists; brat files are written to a new or empty folder")
    _check_writable(path)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """On the destination's file system, so that a rename is atomic; hidden, so that no reader takes it for input."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".chemu-", dir=folder) as staging:
        yield Path(staging)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    with _staging(path.parent) as staging:
        yield staging / path.name
        if path.exists():
            shutil.copymode(path, staging / path.name)
        (staging / path.name).replace(path)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    if path.exists():
        # It may be the working directory or a mount point, which cannot be replaced.
        with _staging(path) as staging:
            yield staging
            for entry in list(staging.iterdir()):
                entry.rename(path / entry.name)
    else:
        with _replacing(path.resolve()) as staging:
            staging.mkdir()
            yield staging


@contextmanager
def binary_file(path: Path | None) -> Iterator[Any]:
    """Standard output if `path` is None. A name that ends in .gz is compressed."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with ExitStack() as stack:
        is_device_or_pipe = path.exists() and not path.is_file()
        target = path if is_device_or_pipe else stack.enter_context(_replacing(path.resolve()))
        with gzip.open(target, "wb") if path.suffix.lower() == ".gz" else target.open("wb") as file:
            yield file


@contextmanager
def text_file(path: Path | None) -> Iterator[IO[str]]:
    """UTF-8 whatever the locale, with line ends as written. A file name that is not Unicode is shown escaped."""
    with binary_file(path) as file:
        text: Any = codecs.getwriter("utf-8")(file, "backslashreplace")
        yield text
