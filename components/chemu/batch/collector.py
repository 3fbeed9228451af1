"""Decides what is left to do, gathers the workers' results, and saves them a part at a time."""

import pickle
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from chemu.batch.chunks import Assignment, End, Entry, Note
from chemu.batch.schema import DOCUMENTS, REACTIONS, storable
from chemu.batch.settings import Settings
from chemu.batch.sources import Source
from chemu.batch.store import Store
from chemu.batch.worker import failure
from chemu.formats.extraction import Record
from chemu.formats.inputs import id_in_folder

_PART_BYTES, _PART_DOCUMENTS = 64_000_000, 50_000


class Outcome(NamedTuple):
    entry: Entry
    row: Record
    first_reaction: int


class Collector:
    """`unfinished` holds the files that are not yet saved whole, by their numbers in the ledger."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.ledger, self.settings = store, store.ledger, settings
        self.unfinished: dict[int, Source] = {}
        self.counts = Counter[str]()
        self._ends: dict[int, End] = {}
        self._received = Counter[int]()
        self._start_part()

    def _start_part(self) -> None:
        self._outcomes: list[Outcome] = []
        self._tables = [REACTIONS.empty_table()]
        self._reactions = self._bytes = 0

    def _version(self, source: Source) -> str:
        return f"{source.version} {self.settings.text_column!a} {self.settings.encoding!a}"

    def plan(self, sources: Iterable[Source]) -> list[Assignment]:
        assignments = []
        for source in sources:
            file, finished = self.ledger.file(source.name)
            if self.settings.retry_failed:
                self.ledger.withdraw_failed(file)
                _, finished = self.ledger.file(source.name)
            if finished != self._version(source):
                self.ledger.set_finished(file, None)
                self.unfinished[file] = source
                assignments.append(Assignment(file, source, self.ledger.fingerprints(file)))
        self.store.remove_withdrawn()
        return assignments

    @property
    def is_full(self) -> bool:
        return self._bytes >= _PART_BYTES or len(self._outcomes) >= _PART_DOCUMENTS

    def add(self, note: Note, answers: list[bytes | str]) -> list[Outcome]:
        rows = [failure(str(entry.cause)) for entry in note.unreadable]
        for answer in answers:
            if isinstance(answer, str):
                rows.append(failure(answer))
            else:
                documents, reactions = pickle.loads(answer)
                rows += documents
                self._tables.append(reactions)
                self._bytes += len(answer)
        outcomes = []
        for entry, row in zip((*note.unreadable, *note.sent), rows, strict=True):
            row["source"] = self.unfinished[entry.file].name
            outcomes.append(Outcome(entry, row, self._reactions))
            self._reactions += row["reactions"]
            self._received[entry.file] += 1
        self._outcomes += outcomes
        self._ends.update((end.file, end) for end in note.ends)
        return outcomes

    def _id(self, outcome: Outcome) -> str:
        source = self.unfinished[outcome.entry.file]
        path, subfolder = storable(source.path), Path(storable(source.subfolder))
        wanted = id_in_folder(outcome.entry.name, outcome.row.get("number"), path, subfolder)
        id = self.ledger.id_of(outcome.entry, wanted)
        self.counts["renamed"] += id.startswith(f"{wanted}#")
        return id

    def _write(self, outcomes: dict[str, Outcome], reactions: pa.Table) -> None:
        part, identity = self.ledger.next_part(), self.store.identity._asdict()
        owners = {
            index: id for id, (_, row, first) in outcomes.items() for index in range(first, first + row["reactions"])
        }
        reactions = reactions.take(pa.array(owners.keys(), pa.int64()))
        ids = pa.array(owners.values(), pa.string())
        # Reactions first, so that a document's row vouches for them.
        self.store.write("reactions", part, reactions.set_column(0, "document_id", ids))
        rows = [{**outcome.row, **identity, "id": id} for id, outcome in outcomes.items()]
        self.store.write("documents", part, pa.Table.from_pylist(rows, DOCUMENTS))
        self.ledger.add_part(
            part, ((entry.fingerprint, row["status"], row["reactions"], id) for id, (entry, row, _) in outcomes.items())
        )

    def save(self) -> None:
        # In the input's order, so that repeated ids are numbered as `chemu extract` would.
        outcomes = {self._id(each): each for each in sorted(self._outcomes, key=lambda outcome: outcome.entry[:2])}
        ends = [end for end in self._ends.values() if self._received[end.file] == end.count]
        self.counts["replaced"] += self.ledger.withdraw_ids(list(outcomes))
        self.counts["removed"] += sum(self.ledger.withdraw_gone(end.file, end.gone) for end in ends if end.gone)
        self.store.remove_withdrawn()
        if outcomes:
            self._write(outcomes, pa.concat_tables(self._tables))
        for end in ends:
            self.ledger.set_finished(end.file, self._version(self.unfinished.pop(end.file)))
            del self._ends[end.file], self._received[end.file]
        self.ledger.commit()
        self.counts["documents"] += len(outcomes)
        self._start_part()
