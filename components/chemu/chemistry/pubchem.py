"""PubChem, for names that are unknown offline. It is opt-in, since it sends names away."""

import json
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from http.client import HTTPException
from pathlib import Path

# PubChem allows 5 requests a second and 400 a minute; this pace stays under both.
_REQUEST_INTERVAL = 0.21
# PubChem grows, so "unknown" is asked again after a while.
_UNKNOWN_LIFETIME = 30 * 24 * 3600
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS answers (name TEXT PRIMARY KEY, smiles TEXT, asked REAL);
    CREATE TABLE IF NOT EXISTS pace (id INTEGER PRIMARY KEY, last_request REAL);
"""

logger = logging.getLogger(__name__)


class PubChemUnavailableError(ConnectionError):
    """PubChem gave no answer. That says nothing about the name, so it is never cached."""


class PubChem:
    """Threads and processes that share `cache_dir` share its answers and one rate limit."""

    def __init__(
        self,
        *,
        cache_dir: str | os.PathLike[str] | None = None,
        timeout: float = 10.0,
        retries: int = 2,
        backoff: float = 1.0,
        pause: float = 60.0,
    ) -> None:
        """All times are in seconds. `backoff` doubles with each retry; nothing is asked for `pause` after an outage."""
        if timeout <= 0 or min(retries, backoff, pause) < 0:
            raise ValueError("PubChem's timeout must be positive, and retries, backoff and pause not negative.")
        default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "chemu"
        self.cache_dir = Path(cache_dir).expanduser() if cache_dir else default
        self.timeout, self.retries, self.backoff, self.pause = timeout, retries, backoff, pause
        self._paused_until = 0.0

    def smiles(self, name: str) -> str | None:
        """None if PubChem does not know the name, or has several structures for it."""
        with self._database() as database:
            row = database.execute("SELECT smiles, asked FROM answers WHERE name = ?", (name,)).fetchone()
        if row and (row[0] or time.time() - row[1] < _UNKNOWN_LIFETIME):
            return row[0]
        smiles = self._ask_with_retries(name)
        with self._database() as database:
            database.execute("REPLACE INTO answers VALUES (?, ?, ?)", (name, smiles, time.time()))
        return smiles

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """A connection for each use, since none may cross a fork or a thread."""
        path = self.cache_dir / "pubchem.sqlite3"
        try:
            self.cache_dir.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, timeout=60)) as database, database:
                database.executescript(_SCHEMA)
                yield database
        except (OSError, sqlite3.Error) as error:
            raise OSError(f"PubChem's cache {path} cannot be used ({error}): delete it or choose another.") from error

    def _wait_for_turn(self) -> None:
        with self._database() as database:
            database.execute("BEGIN IMMEDIATE")  # Others wait here until this turn is taken.
            (last,) = database.execute("SELECT coalesce(max(last_request), 0) FROM pace").fetchone()
            time.sleep(min(max(last + _REQUEST_INTERVAL - time.time(), 0), _REQUEST_INTERVAL))
            database.execute("REPLACE INTO pace VALUES (0, ?)", (time.time(),))

    def _ask_with_retries(self, name: str) -> str | None:
        from pubchempy import PubChemPyError

        if time.monotonic() < self._paused_until:
            raise PubChemUnavailableError("PubChem did not answer a moment ago.")
        for attempt in range(self.retries + 1):
            if attempt:
                time.sleep(self.backoff * 2 ** (attempt - 1))
            self._wait_for_turn()
            try:
                return _in_background(name).result(self.timeout)
            except (PubChemPyError, OSError, HTTPException, ValueError, LookupError, TypeError) as error:
                cause = error
        self._paused_until = time.monotonic() + self.pause
        logger.warning("PubChem did not answer (%r): for %g s, names are resolved offline only.", cause, self.pause)
        raise PubChemUnavailableError(f"PubChem did not answer: {cause!r}") from cause


def _ask(name: str) -> str | None:
    import pubchempy

    try:
        reply = pubchempy.get(name, "name", operation="property/SMILES")
    except (pubchempy.NotFoundError, pubchempy.BadRequestError) as error:
        if "PUGREST." in str(error):  # A proxy's 404 is an outage; only PubChem's own is an answer.
            return None
        raise
    structures = {row.get("SMILES") for row in json.loads(reply)["PropertyTable"]["Properties"]}
    return structures.pop() if len(structures) == 1 else None


def _in_background(name: str) -> Future[str | None]:
    """PubChemPy has no timeout. A daemon thread can be left behind, where an executor's would block the exit."""
    answer: Future[str | None] = Future()

    def run() -> None:
        try:
            answer.set_result(_ask(name))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return answer
