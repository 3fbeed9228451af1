"""Documents through the pipeline, to plain records that need no Doc and can be pickled."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from chemu import results
from chemu.chemistry.opsin import OpsinError
from chemu.formats.document import Document, OnError, ReadError
from chemu.schema import Mention

Record = dict[str, Any]

OUTPUT_VERSION = 1
# Enough to keep the encoder busy. A longer document goes alone.
BATCH_CHARACTERS = 200_000
BATCH_DOCUMENTS = 256

_start, _end = attrgetter("start"), attrgetter("end")


@dataclass(frozen=True)
class Extraction:
    """What was found in one document. `relations` or `reactions` is None if the pipeline has no such component."""

    document: Document
    entities: list[Record]
    relations: list[Record] | None
    reactions: list[Record] | None
    skipped_rows: list[Record]

    def to_dict(self) -> Record:
        document = self.document
        return {
            "format_version": OUTPUT_VERSION,
            "id": document.id,
            "source": document.source,
            "number": document.number,
            "kind": document.kind,
            "date": document.date and document.date.isoformat(),
            "entities": self.entities,
            "relations": self.relations,
            "reactions": self.reactions,
            "skipped_rows": self.skipped_rows,
            "text": document.text,
        }


def load_pipeline(model: str, *, gpu: bool = False) -> Language:
    if gpu and not spacy.prefer_gpu():
        raise ValueError("--gpu: no GPU can be used. It needs CUDA and CuPy: in a clone, pip install '.[cuda12x]'")
    try:
        return spacy.load(model)
    except OSError as error:
        raise ValueError(f"--model {model}: {error}") from None


def _rounded(score: float | None) -> float | None:
    return score and round(score, 4)


class _Places:
    """Finds the printed paragraph numbers and the structure images in a stretch of a document."""

    def __init__(self, document: Document) -> None:
        self.blocks = {
            name: [block for block in document.blocks if block.kind == kind and block.label]
            for name, kind in (("paragraphs", "paragraph"), ("images", "image"))
        }

    def between(self, start: int, end: int) -> Record:
        return {
            name: [
                block.label
                for block in blocks[bisect_left(blocks, start, key=_end) : bisect_right(blocks, end, key=_start)]
            ]
            for name, blocks in self.blocks.items()
        }


def extraction_of(document: Document, doc: Doc) -> Extraction:
    """`doc` is the pipeline's result for `document.text`."""
    has_scores = results.is_stored(doc, "scores")
    scores = {Mention.of(span): results.get_score(span) if has_scores else None for span in doc.ents}
    entities = [
        {**mention._asdict(), "text": document.text[mention.start : mention.end], "score": _rounded(score)}
        for mention, score in scores.items()
    ]
    relations = reactions = None
    skipped_rows = []
    if results.is_stored(doc, "relations"):
        index = {mention: number for number, mention in enumerate(scores)}
        relations = [
            {"trigger": index[trigger], "argument": index[argument], "label": label, "score": _rounded(score)}
            for (trigger, argument, label), score in results.get_links(doc).items()
        ]
    if results.is_stored(doc, "reactions"):
        places = _Places(document)
        reactions = [{**each.to_dict(), **places.between(each.start, each.end)} for each in doc._.reactions]
        skipped_rows = [{"start": row.start_char, "end": row.end_char} for row in doc._.skipped_rows]
    return Extraction(document, entities, relations, reactions, skipped_rows)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        if batch and size + len(document.text) > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += len(document.text)
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _run(nlp: Language, batch: list[Document], on_error: OnError | None) -> list[Extraction]:
    try:
        # Without the zone, the vocabulary keeps every word that it has ever seen.
        with nlp.memory_zone():
            return list(map(extraction_of, batch, nlp.pipe(document.text for document in batch)))
    except Exception as error:
        # Without OPSIN every other document would fail too.
        if on_error is None or isinstance(error, OpsinError):
            raise
        cause = f"the pipeline failed on {batch[0].id} ({type(error).__name__}: {error})"
    if len(batch) > 1:
        return [extraction for document in batch for extraction in _run(nlp, [document], on_error)]
    on_error(ReadError(batch[0].source, cause))
    return []


def extract(nlp: Language, documents: Iterable[Document], *, on_error: OnError | None = None) -> Iterator[Extraction]:
    """In order, with one batch in memory. Given `on_error`, a document on which the pipeline fails costs no other."""
    for batch in _batches(documents):
        yield from _run(nlp, batch, on_error)
