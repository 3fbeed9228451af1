"""The columns of the two Parquet tables. docs/batch.md describes them."""

import pyarrow as pa

from chemu.records.types import CHECK_NAMES

# Rises when a column is added, goes or changes its meaning, since the files of one folder must agree.
SCHEMA_VERSION = 1

DONE, NO_REACTIONS, FAILED = "done", "no_reactions", "failed"

_TEXT, _INTEGER, _NUMBER = pa.string(), pa.int64(), pa.float64()
_SPAN = {"start": _INTEGER, "end": _INTEGER}
_OFFSETS = pa.list_(_INTEGER)
_MEASURE = {"value": _NUMBER, "upper": _NUMBER, "unit": _TEXT, **_SPAN}
_AMOUNTS = pa.list_(pa.struct({**_MEASURE, "portions": _INTEGER}))
_CONDITION = pa.struct({"text": _TEXT, **_MEASURE})
_COMPOUND = {
    "name": _TEXT,
    **_SPAN,
    "role": _TEXT,
    "amounts": _AMOUNTS,
    **dict.fromkeys(("smiles", "cxsmiles", "inchi_key", "structure_source"), _TEXT),
    "inherited": pa.bool_(),
    "refers_to": _TEXT,
    "refers_to_offsets": _OFFSETS,
}
_PRODUCT = {
    **_COMPOUND,
    "yield_percent": _NUMBER,
    "yield_offsets": _OFFSETS,
    "yield_qualifiers": pa.list_(_TEXT),
    "ee": _NUMBER,
    "dr": _TEXT,
}
_STEP = {
    "trigger": _TEXT,
    **_SPAN,
    "kind": _TEXT,
    **dict.fromkeys(("temperature", "time", "atmosphere", "pressure", "ph"), _CONDITION),
    "compounds": pa.list_(pa.struct({"name": _TEXT, **_SPAN})),
}
_VERSION = {"chemu_schema_version": str(SCHEMA_VERSION)}

REACTIONS = pa.schema(
    {
        "document_id": _TEXT,
        "position": _INTEGER,
        **_SPAN,
        **dict.fromkeys(("label", "status", "smiles", "key"), _TEXT),
        "inputs": pa.list_(pa.struct(_COMPOUND)),
        "products": pa.list_(pa.struct(_PRODUCT)),
        "steps": pa.list_(pa.struct(_STEP)),
        "links": pa.list_(pa.struct({"kind": _TEXT, "label": _TEXT, **_SPAN, "target": _OFFSETS})),
        "peaks": _AMOUNTS,
        "checks": pa.struct(dict.fromkeys(CHECK_NAMES, pa.struct({"outcome": _TEXT, "detail": _TEXT}))),
        "paragraphs": pa.list_(_TEXT),
        "images": pa.list_(_TEXT),
        "text": _TEXT,
    },
    _VERSION,
)

DOCUMENTS = pa.schema(
    {
        **dict.fromkeys(("id", "status", "cause", "source", "number", "kind"), _TEXT),
        "date": pa.date32(),
        **dict.fromkeys(("characters", "reactions", "skipped_rows"), _INTEGER),
        **dict.fromkeys(("model", "model_version", "model_sha256", "library_version"), _TEXT),
        "schema_version": _INTEGER,
    },
    _VERSION,
)


def storable(text: str) -> str:
    """A file name that is not Unicode is shown escaped."""
    return text.encode(errors="backslashreplace").decode()
