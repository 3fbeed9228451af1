"""Which files are finished, and each document's id and part. It is SQLite, so memory does not grow with it."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy

from chemu.batch.chunks import Entry
from chemu.batch.identity import Identity
from chemu.batch.schema import FAILED

# A document without a part has no rows at present, but keeps its id. A stale part has rows that must go.
_TABLES = """
CREATE TABLE IF NOT EXISTS identity (json TEXT);
CREATE TABLE IF NOT EXISTS files (file INTEGER PRIMARY KEY, name TEXT UNIQUE, finished_version TEXT);
CREATE TABLE IF NOT EXISTS parts (part INTEGER PRIMARY KEY, is_stale INTEGER DEFAULT 0);
CREATE TABLE IF NOT EXISTS documents (
    file INTEGER, name TEXT, id TEXT UNIQUE, fingerprint INTEGER, part INTEGER, status TEXT, reactions INTEGER,
    PRIMARY KEY (file, name)
);
CREATE INDEX IF NOT EXISTS documents_by_part ON documents (part);
CREATE TABLE IF NOT EXISTS repeats (id TEXT PRIMARY KEY, uses INTEGER);
"""


class Ledger:
    """Changes last only once `commit` is called."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path)
        self._db.executescript(f"BEGIN; {_TABLES} COMMIT;")

    def commit(self) -> None:
        self._db.commit()

    def close(self) -> None:
        self._db.close()

    def _column(self, query: str, *values: object) -> list:
        return [row[0] for row in self._db.execute(query, values)]

    def identity(self) -> Identity | None:
        return next((Identity(*json.loads(each)) for each in self._column("SELECT json FROM identity")), None)

    def set_identity(self, identity: Identity) -> None:
        self._db.execute("REPLACE INTO identity (rowid, json) VALUES (1, ?)", [json.dumps(identity)])

    def file(self, name: str) -> tuple[int, str | None]:
        """Its number, and the version of it that was finished."""
        self._db.execute("INSERT OR IGNORE INTO files (name) VALUES (?)", [name])
        return self._db.execute("SELECT file, finished_version FROM files WHERE name = ?", [name]).fetchone()

    def set_finished(self, file: int, version: str | None) -> None:
        self._db.execute("UPDATE files SET finished_version = ? WHERE file = ?", [version, file])

    def fingerprints(self, file: int) -> numpy.ndarray:
        rows = self._db.execute("SELECT fingerprint FROM documents WHERE file = ? AND +part IS NOT NULL", [file])
        return numpy.sort(numpy.fromiter((row[0] for row in rows), numpy.int64))

    def id_of(self, entry: Entry, wanted: str) -> str:
        """The id that this document has had before. Else `wanted`, numbered if another has it."""
        if ids := self._column("SELECT id FROM documents WHERE file = ? AND name = ?", entry.file, entry.name):
            return ids[0]
        id = wanted
        while self._column("SELECT 1 FROM documents WHERE id = ?", id):
            count = "INSERT INTO repeats VALUES (?, 2) ON CONFLICT (id) DO UPDATE SET uses = uses + 1 RETURNING uses"
            id = f"{wanted}#{self._column(count, wanted)[0]}"
        self._db.execute("INSERT INTO documents (file, name, id) VALUES (?, ?, ?)", [entry.file, entry.name, id])
        return id

    def _withdraw(self, condition: str, *values: object) -> int:
        where = f"WHERE +part IS NOT NULL AND {condition}"
        self._db.execute(f"UPDATE parts SET is_stale = 1 WHERE part IN (SELECT part FROM documents {where})", values)
        return self._db.execute(f"UPDATE documents SET part = NULL {where}", values).rowcount

    def withdraw_ids(self, ids: list[str]) -> int:
        return self._withdraw("id IN (SELECT value FROM json_each(?))", json.dumps(ids))

    def withdraw_gone(self, file: int, fingerprints: list[int]) -> int:
        condition = "file = ? AND fingerprint IN (SELECT value FROM json_each(?))"
        return self._withdraw(condition, file, json.dumps(fingerprints))

    def withdraw_failed(self, file: int) -> None:
        if self._withdraw("file = ? AND status = ?", file, FAILED):
            self.set_finished(file, None)

    def forget_part(self, part: int) -> None:
        files = "SELECT file FROM documents WHERE part = ?"
        self._db.execute(f"UPDATE files SET finished_version = NULL WHERE file IN ({files})", [part])
        self._withdraw("part = ?", part)
        self._db.execute("DELETE FROM parts WHERE part = ?", [part])

    def parts(self, *, stale: bool = False) -> list[int]:
        return self._column("SELECT part FROM parts WHERE is_stale >= ?", stale)

    def next_part(self) -> int:
        return self._column("SELECT coalesce(max(part), 0) + 1 FROM parts")[0]

    def ids_in(self, part: int) -> list[str]:
        return self._column("SELECT id FROM documents WHERE part = ?", part)

    def set_fresh(self, part: int) -> None:
        self._db.execute("REPLACE INTO parts (part) VALUES (?)", [part])

    def add_part(self, part: int, documents: Iterable[tuple[int, str, int, str]]) -> None:
        """Each document's fingerprint, status, number of reactions and id."""
        self.set_fresh(part)
        update = "UPDATE documents SET part = ?, fingerprint = ?, status = ?, reactions = ? WHERE id = ?"
        self._db.executemany(update, ((part, *document) for document in documents))

    def totals(self) -> Counter[str]:
        """The documents of each status, and the "reactions"."""
        totals = Counter[str]()
        query = "SELECT status, count(*), sum(reactions) FROM documents WHERE +part IS NOT NULL GROUP BY status"
        for status, documents, reactions in self._db.execute(query):
            totals.update({status: documents, "reactions": reactions})
        return totals
