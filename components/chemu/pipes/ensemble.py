"""`ensemble` lets further pipelines vote with this one: on tags, then on the relations among the voted spans.

A member is a whole pipeline with `transformer`, `context_ner` and `relations`, on any encoder. Every vote is a mean
of probabilities. With no members the component does nothing.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import srsly
from spacy import util
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from chemu import results
from chemu.pipes.context_ner import set_entities, tag_probabilities
from chemu.pipes.relations import set_relations

Key = TypeVar("Key")
_VOTERS = ("transformer", "context_ner", "relations")


def _mean(votes: Sequence[Mapping[Key, Any]]) -> dict[Key, Any]:
    """A member that does not know a label gives it no probability."""
    keys = dict.fromkeys(key for vote in votes for key in vote)
    return {key: sum(vote.get(key, 0) for vote in votes) / len(votes) for key in keys}


def _ask(nlp: Language, component: str, docs: list[Doc], encodings: list[Any]) -> list[Any]:
    for doc, encoding in zip(docs, encodings, strict=True):
        doc._.trf_data = encoding
    return nlp.get_pipe(component).predict(docs)  # type: ignore[attr-defined]


class Ensemble:
    def __init__(self, nlp: Language, name: str) -> None:
        self.nlp, self.name = nlp, name
        self.members: list[Language] = []

    def add_member(self, member: Language) -> None:
        if missing := [name for name in _VOTERS if name not in member.pipe_names]:
            raise ValueError(f"A member of '{self.name}' needs the components {missing}.")
        self.members.append(member)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 32) -> Iterator[Doc]:
        if not self.members:
            yield from docs
            return
        for batch in util.minibatch(docs, batch_size):
            self._vote(batch)
            yield from batch

    def _vote(self, docs: list[Doc]) -> None:
        tags = [[tag_probabilities(doc, self.name) for doc in docs]]
        own_encodings = [doc._.trf_data for doc in docs]
        voters = [(member, member.get_pipe("transformer").predict(docs).doc_data) for member in self.members]  # type: ignore[attr-defined]
        tags += [_ask(member, "context_ner", docs, encodings) for member, encodings in voters]
        tagger = self.nlp.get_pipe("context_ner") if self.nlp.has_pipe("context_ner") else None
        for doc, *votes in zip(docs, *tags, strict=True):
            set_entities(doc, _mean(votes), mend_edges=getattr(tagger, "mend_edges", False))
        if all(results.is_stored(doc, "relations") for doc in docs):
            links = [_ask(nlp, "relations", docs, encodings) for nlp, encodings in [*voters, (self.nlp, own_encodings)]]
            for doc, *votes in zip(docs, *links, strict=True):
                set_relations(doc, _mean(votes), self.nlp.get_pipe("relations").threshold)  # type: ignore[attr-defined]
        for doc, encoding in zip(docs, own_encodings, strict=True):
            doc._.trf_data = encoding

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        path = Path(path)
        path.mkdir(exist_ok=True)
        srsly.write_json(path / "cfg", {"members": len(self.members)})
        for number, member in enumerate(self.members):
            member.to_disk(path / f"member-{number}")

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "Ensemble":
        saved: Any = srsly.read_json(Path(path, "cfg"))
        folders = (Path(path, f"member-{number}") for number in range(saved["members"]))
        self.members = [util.load_model_from_path(folder, vocab=self.nlp.vocab) for folder in folders]
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(
            [(member.config.to_str(), member.to_bytes(exclude=["vocab"])) for member in self.members]
        )

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Ensemble":
        saved: Any = srsly.msgpack_loads(data)
        self.members = [
            util.load_model_from_config(Config().from_str(config), vocab=self.nlp.vocab).from_bytes(weights)
            for config, weights in saved
        ]
        return self


@Language.factory("ensemble", requires=["doc._.tag_probabilities"], assigns=["doc.ents", "doc._.relations"])
def make_ensemble(nlp: Language, name: str) -> Ensemble:
    return Ensemble(nlp, name)
