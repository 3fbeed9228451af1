"""The `reactions` component: one record for each reaction, as `doc._.reactions`.

It needs the entities of `context_ner` and the events of `relations`, and reads inside `doc.spans["procedures"]`, or
the whole text where that is not set. It only stores these, by offsets. Records are drawn up when `doc._.reactions` is
first read, and steps and structures when they are, so that users who want events alone pay for none of them.

`doc._.skipped_rows` holds the rows of tables of reactions that name too little for a record.

Settings:
    pubchem: ask PubChem for names that cannot be resolved offline. This sends those names over the network.
"""

from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span

from chemu.records.structures import Structures
from chemu.records.types import Reaction
from chemu.results import get_links, span_of, store, stored
from chemu.schema import Mention
from chemu.text.passages import PROCEDURES

if TYPE_CHECKING:
    from chemu.chemistry.names import Resolver
    from chemu.records.reading import Reading

_READINGS: "WeakKeyDictionary[Doc, tuple[Any, Reading, Structures]]" = WeakKeyDictionary()


class Reactions:
    # A saved Doc alone must not send names anywhere: a pipeline of this process has to have asked for it too.
    may_ask_pubchem = False

    def __init__(self, *, pubchem: bool = False) -> None:
        self.pubchem = pubchem
        Reactions.may_ask_pubchem |= pubchem

    def __call__(self, doc: Doc) -> Doc:
        stored(doc, "relations", component="relations")
        spans = doc.spans[PROCEDURES] if PROCEDURES in doc.spans else [doc[:]] if len(doc) else []
        evidence = {
            "procedures": sorted([span.start_char, span.end_char] for span in spans),
            "mentions": [list(Mention.of(span)) for span in doc.ents],
            "pubchem": self.pubchem,
        }
        store(doc, "reactions", evidence)
        return doc


@Language.factory(
    "reactions",
    default_config={"pubchem": False},
    requires=["doc.ents"],
    assigns=["doc._.reactions", "doc._.skipped_rows"],
)
def make_reactions(nlp: Language, name: str, pubchem: bool = False) -> Reactions:
    return Reactions(pubchem=pubchem)


def _resolver(pubchem: bool) -> "Resolver":
    from chemu.chemistry.names import resolver_for

    return resolver_for(pubchem and Reactions.may_ask_pubchem)


def _read(doc: Doc) -> "tuple[Reading, Structures]":
    # The rules take a while to compile, so they are loaded on first use.
    from chemu.records.reading import read_reactions

    evidence = stored(doc, "reactions", component="reactions")
    if doc not in _READINGS or _READINGS[doc][0] is not evidence:
        procedures = [(start, end) for start, end in evidence["procedures"]]
        mentions = [Mention(*row) for row in evidence["mentions"]]
        reading = read_reactions(doc.text, procedures, mentions, list(get_links(doc)))
        items = [item for draft in reading.drafts for item in (*draft.inputs, *draft.products)]
        _READINGS[doc] = evidence, reading, Structures(items, partial(_resolver, evidence["pubchem"]))
    return _READINGS[doc][1:]


def get_reactions(doc: Doc) -> list[Reaction]:
    from chemu.records.building import Builder

    return Builder(doc, *_read(doc)).reactions()


def get_skipped_rows(doc: Doc) -> list[Span]:
    reading, _ = _read(doc)
    return [span_of(doc, Mention(*reading.normal.to_given(*row), "")) for row in reading.skipped_rows]


Doc.set_extension("reactions", getter=get_reactions, force=True)
Doc.set_extension("skipped_rows", getter=get_skipped_rows, force=True)
