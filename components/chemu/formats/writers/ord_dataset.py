"""An Open Reaction Database dataset, in which every reaction has passed ord-schema's validation."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import IO

from google.protobuf import json_format, text_format
from ord_schema import validations
from ord_schema.proto import dataset_pb2
from ord_schema.proto import reaction_pb2 as pb
from rdkit import rdBase

from chemu.formats.document import Document
from chemu.formats.extraction import Extraction, Record
from chemu.formats.writers import wording
from chemu.formats.writers.ord_reaction import ord_reaction, origin_of

_NAME = "Reactions extracted by en_chemu_trf"
_DESCRIPTION = "Extracted from text by a model, and not reviewed. Each reaction gives its document and offsets."


def person_of(creator: str | None) -> pb.Person:
    if creator is None:
        # Validation demands an address. The program has none, and .invalid is reserved for saying so.
        return pb.Person(name="en_chemu_trf", email="no-address@en-chemu-trf.invalid")
    name, _, address = creator.strip().removesuffix(">").rpartition("<")
    person = pb.Person(name=name.strip(), email=address.strip())
    if not (person.name and person.email) or validations.validate_message(person, raise_on_error=False).errors:
        raise ValueError(f"The creator must be given as 'Name <e-mail address>', not {creator!r}.")
    return person


def _add_origin(message: pb.Reaction, document: Document, reaction: Record, person: pb.Person) -> None:
    origin = origin_of(document, reaction)
    patent = document.number and f"{document.number}{document.kind or ''}"
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    provenance = pb.ReactionProvenance(
        patent=patent,
        is_mined=True,
        record_created=pb.RecordEvent(time=pb.DateTime(value=now), person=person, details=_NAME),
        reaction_metadata={name: pb.Data(string_value=value) for name, value in origin.items()},
    )
    message.provenance.CopyFrom(provenance)


def _valid_reactions(
    extractions: Iterable[Extraction], person: pb.Person, on_note: Callable[[str], None]
) -> Iterator[pb.Reaction]:
    left_out, written = Counter[str](), 0
    for extraction in extractions:
        for reaction in extraction.reactions or ():
            if reaction["status"] == "prophetic":
                left_out["that the text only proposes"] += 1
            elif not wording.with_role(reaction, "reactant", "reagent", "solvent"):
                left_out["without inputs"] += 1
            else:
                message = ord_reaction(extraction.document, reaction)
                _add_origin(message, extraction.document, reaction, person)
                with rdBase.BlockLogs():
                    errors = validations.validate_message(message, raise_on_error=False).errors
                if errors:
                    on_note(f"{extraction.document.id}: left out the reaction at {reaction['start']}: {errors[0]}")
                else:
                    written += 1
                    yield message
    for reason, count in left_out.items():
        on_note(f"left out {wording.counted(count, 'reaction')} {reason}, which ORD cannot hold")
    if not written:
        on_note("the dataset has no reactions, so ORD will not accept it")


def write_ord(
    extractions: Iterable[Extraction],
    file: IO[bytes],
    encoding: str,
    creator: str | None,
    on_note: Callable[[str], None],
) -> None:
    """`encoding` is "binary", "text" or "json". Messages written one after another are read as one, merged."""
    header = dataset_pb2.Dataset(name=_NAME, description=_DESCRIPTION)
    reactions = _valid_reactions(extractions, person_of(creator), on_note)
    if encoding == "json":
        file.write(json_format.MessageToJson(header, indent=None).removesuffix("}").encode() + b', "reactions": [')
        for index, reaction in enumerate(reactions):
            file.write(f"{',' if index else ''}\n{json_format.MessageToJson(reaction, indent=None)}".encode())
        file.write(b"\n]}\n")
        return

    def encoded(dataset: dataset_pb2.Dataset) -> bytes:
        if encoding == "binary":
            return dataset.SerializeToString(deterministic=True)
        return text_format.MessageToString(dataset, as_utf8=False).encode()

    file.write(encoded(header))
    for reaction in reactions:
        file.write(encoded(dataset_pb2.Dataset(reactions=[reaction])))
