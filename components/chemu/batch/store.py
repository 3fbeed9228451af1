"""The output folder. Only the driver writes to it, in an order that can be cut off at any point.

A part is a file in each table. It counts once the ledger names it, and any other is removed on opening.
"""

import errno
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import filelock
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chemu.batch.identity import Identity
from chemu.batch.ledger import Ledger

# With the column that holds the document's id.
_TABLES = {"reactions": "document_id", "documents": "id"}
_PART = re.compile(r"part-(\d+)\.parquet")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Store:
    def __init__(self, folder: Path, ledger: Ledger, identity: Identity) -> None:
        self.folder, self.ledger, self.identity = folder, ledger, identity

    def _path(self, table: str, part: int) -> Path:
        return self.folder / table / f"part-{part:06}.parquet"

    def _parts_in(self, table: str) -> set[int]:
        return {int(found[1]) for path in (self.folder / table).iterdir() if (found := _PART.fullmatch(path.name))}

    def write(self, table: str, part: int, rows: pa.Table) -> None:
        unfinished = self.folder / ".state" / "unfinished"
        try:
            with unfinished.open("wb") as file:
                pq.write_table(rows, file, compression="zstd")
            _sync(unfinished)
            unfinished.replace(self._path(table, part))
            _sync(self.folder / table)
        except OSError as error:
            unfinished.unlink(missing_ok=True)
            raise _cannot_write(self.folder, error.strerror or error) from None

    def remove_withdrawn(self) -> None:
        """Commits the ledger, and takes the rows that it has withdrawn out of their parts."""
        self.ledger.commit()
        for part in self.ledger.parts(stale=True):
            kept = pa.array(self.ledger.ids_in(part), pa.string())
            for table, column in reversed(_TABLES.items()):
                rows = pq.ParquetFile(self._path(table, part)).read()
                self.write(table, part, rows.filter(pc.is_in(rows[column], kept)))
            self.ledger.set_fresh(part)
            self.ledger.commit()

    def recover(self) -> None:
        """Removes what a run left unfinished. The documents of a part that someone deleted will be done again."""
        found = {table: self._parts_in(table) for table in reversed(_TABLES)}
        for part in set(self.ledger.parts()) - set.intersection(*found.values()):
            self.ledger.forget_part(part)
        self.ledger.commit()
        whole = set(self.ledger.parts())
        for table, parts in found.items():
            for part in parts - whole:
                self._path(table, part).unlink()
        self.remove_withdrawn()


def _cannot_write(folder: Path, cause: object) -> OSError:
    return OSError(f"{folder}: cannot write ({cause}). The same command goes on from what was saved.")


@contextmanager
def open_store(folder: Path, identity: Identity) -> Iterator[Store]:
    """Refuses a folder that is in use, or that holds anything made otherwise."""
    state = folder / ".state"
    has_rows = any(any((folder / table).glob("*")) for table in _TABLES)
    if has_rows and not (state / "ledger.sqlite").exists():
        raise ValueError(f"{folder}: holds tables but not the .state folder of a run; write to another folder")
    for name in (".state", *_TABLES):
        (folder / name).mkdir(parents=True, exist_ok=True)
    try:
        with ExitStack() as stack:
            stack.enter_context(filelock.FileLock(state / "lock", timeout=0))
            ledger = stack.enter_context(closing(Ledger(state / "ledger.sqlite")))
            if ledger.parts() and (earlier := ledger.identity()) != identity:
                raise ValueError(f"{folder}: made by another model, {earlier}, not {identity}; write to another folder")
            ledger.set_identity(identity)
            store = Store(folder, ledger, identity)
            store.recover()
            yield store
    except filelock.Timeout:
        raise ValueError(f"{folder}: another run is writing to it") from None
    except sqlite3.Error as error:
        raise _cannot_write(folder, error) from None
    except OSError as error:
        # On a full disk Ray's own logs fail too, and may be the last to say so.
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise _cannot_write(folder, error.strerror) from None
        raise
