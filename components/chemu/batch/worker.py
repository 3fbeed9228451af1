"""The process that holds the pipeline: raw documents in, rows out. Its supervisor starts it."""

import pickle
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

import pyarrow as pa
import torch
from spacy.language import Language

from chemu.batch.identity import Identity, identify
from chemu.batch.schema import DONE, FAILED, NO_REACTIONS, REACTIONS, storable
from chemu.batch.settings import Settings
from chemu.chemistry.opsin import OpsinError
from chemu.formats.extraction import Extraction, Record, extract, load_pipeline
from chemu.formats.reading import Document, RawDocument, ReadError, parse

_WARM_UP = (
    "Example 1\n4-Chlorophenol (1.3 g) and acetyl chloride (0.9 g) were stirred in toluene (10 mL) at 50 °C for 2 h. "
    "The mixture was washed with water and concentrated to give 4-chlorophenyl acetate (1.5 g, 87%)."
)


def failure(cause: str) -> Record:
    return {"status": FAILED, "cause": storable(cause), "reactions": 0}


def _document_row(extraction: Extraction) -> Record:
    document, reactions = extraction.document, len(extraction.reactions or ())
    return {
        "status": DONE if reactions else NO_REACTIONS,
        "number": document.number,
        "kind": document.kind,
        "date": document.date,
        "characters": len(document.text),
        "reactions": reactions,
        "skipped_rows": len(extraction.skipped_rows),
    }


def _parsed(raw: RawDocument, id: str, errors: list[ReadError]) -> Document | None:
    """`id` stands in for the source, since that is how the pipeline's errors name a document."""
    try:
        return parse(raw._replace(source=id), on_error=errors.append)
    except Exception as error:
        errors.append(ReadError(raw.where, f"the reader failed ({type(error).__name__}: {error})"))
        return None


def process(nlp: Language, raws: list[RawDocument]) -> tuple[list[Record], pa.Table]:
    """A row for each document, and the reactions of all in the same order. The driver fills in the ids."""
    errors: dict[str, list[ReadError]] = {str(index): [] for index in range(len(raws))}
    documents = filter(None, (_parsed(raw, id, errors[id]) for raw, id in zip(raws, errors, strict=True)))
    rows, reactions = {}, []

    def on_error(error: ReadError) -> None:
        id, cause = error.args
        errors[id].append(ReadError(raws[int(id)].where, cause))

    for extraction in extract(nlp, documents, on_error=on_error):
        rows[extraction.document.source] = _document_row(extraction)
        for position, reaction in enumerate(extraction.reactions or ()):
            text = extraction.document.text[reaction["start"] : reaction["end"]]
            reactions.append({**reaction, "position": position, "text": text})
    for id, faults in errors.items():
        if faults:
            # A PDF with some scanned pages keeps what was found in the others.
            rows[id] = failure("; ".join(map(str, faults))) | rows.get(id, {}) | {"status": FAILED}
    return [rows[id] for id in errors], pa.Table.from_pylist(reactions, REACTIONS)


def _load(settings: Settings, expected: Identity) -> Language:
    torch.set_num_threads(settings.threads)
    nlp = load_pipeline(settings.model, gpu=settings.gpus)
    if (found := identify(settings.model)) != expected:
        raise ValueError(f"a worker found {found}, but this run began with {expected}")
    if "reactions" not in nlp.pipe_factories.values():
        raise ValueError(f"--model {settings.model} has no 'reactions' component")
    # Compiling the encoder and starting Java must not count against the first document's time.
    process(nlp, [RawDocument("text", "", _WARM_UP, "", "")])
    return nlp


def serve(pipe: Connection) -> None:
    """Answers with bytes, or with the message of a fault that no document is to blame for."""
    # With no handler the kernel ends the process, wherever it is stuck.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    settings, identity = pickle.loads(pipe.recv())
    try:
        nlp = _load(settings, identity)
    except Exception as error:
        pipe.send(str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}")
        return
    pipe.send(b"")
    while True:
        raws = list(map(pickle.loads, pipe.recv()))
        signal.alarm(settings.timeout)
        try:
            answer: bytes | str = pickle.dumps(process(nlp, raws))
        except OpsinError as error:  # Any other ends this process, and the supervisor finds the document.
            answer = str(error)
        signal.alarm(0)
        pipe.send(answer)


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        serve(Connection(int(sys.argv[1])))
