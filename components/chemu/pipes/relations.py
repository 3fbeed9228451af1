"""`relations` links the spans in `doc.ents`, across sentences but within a procedure, and sets `doc._.relations`.

It learns from the data which types of span can be linked, and by which labels. `reach` is how many spans apart a
trigger and its argument may be. A pair is linked where the probability of any link is over `threshold`.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from chemu import results, scoring
from chemu.architectures.heads import Head, Question
from chemu.pipes.head_pipe import GetExamples, HeadPipe, locate
from chemu.schema import Link, Mention
from chemu.text.passages import procedure_passages

# The probability of each link that is likely enough to matter in a vote.
LinkProbabilities = dict[Link, float]
_NEGLIGIBLE = 1e-3
# Triggers are taken in groups, so that memory does not grow with the square of a long procedure's spans.
_GROUP = 128


class _Group(NamedTuple):
    question: Question
    mentions: list[Mention]


class RelationExtractor(HeadPipe):
    def __init__(self, vocab: Vocab, model: Head, name: str, *, reach: int, threshold: float) -> None:
        super().__init__(vocab, model, name)
        self.reach, self.threshold = reach, threshold

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({label for *_, label in self.cfg.get("kinds", ())}))

    def initialize(self, get_examples: GetExamples, *, nlp: Language | None = None) -> None:
        golds = [results.annotation_of(example.reference) for example in get_examples()]
        self.cfg["types"] = sorted({mention.label for gold in golds for mention in gold.mentions})
        kinds = {(link.trigger.label, link.argument.label, link.label) for gold in golds for link in gold.links}
        if not kinds:
            raise ValueError(f"'{self.name}' found no relations in the training data.")
        self.cfg["kinds"] = [list(kind) for kind in sorted(kinds)]
        self.model.initialize(Y={"types": len(self.cfg["types"]), "classes": 1 + len(self.labels)})

    def _allowed(self, types: dict[str, int]) -> numpy.ndarray:
        """By trigger's type, argument's type and class. Class 0 is no link."""
        labels = self.labels
        allowed = numpy.zeros((len(types), len(types), 1 + len(labels)), dtype=bool)
        for trigger, argument, label in self.cfg.get("kinds", ()):
            allowed[types[trigger], types[argument], [0, 1 + labels.index(label)]] = True
        return allowed

    def _groups(self, doc: Doc, mentions: list[Mention]) -> list[_Group]:
        type_ids = {label: index for index, label in enumerate(self.cfg.get("types", ()))}
        allowed_by_type = self._allowed(type_ids)
        passages = procedure_passages(doc)
        known = [mention for mention in mentions if mention.label in type_ids]
        groups = []
        for passage, located in zip(
            passages, locate(doc, known, [passage.tokens for passage in passages]), strict=True
        ):
            for first in range(0, len(located), _GROUP):
                margin = min(first, self.reach)
                spans = located[first - margin : first + _GROUP + self.reach]
                types = numpy.array([type_ids[mention.label] for *_, mention in spans])
                pairs = numpy.argwhere(allowed_by_type[types[:, None], types, 0])
                heads, apart = pairs[:, 0], abs(pairs[:, 0] - pairs[:, 1])
                pairs = pairs[(margin <= heads) & (heads < margin + _GROUP) & (apart > 0) & (apart <= self.reach)]
                if len(pairs):
                    edges = numpy.array([(start, end - 1) for start, end, _ in spans])
                    features = {
                        "types": types,
                        "sentences": passage.sentences[edges[:, 0]],
                        "pairs": pairs,
                        "allowed": allowed_by_type[types[pairs[:, 0]], types[pairs[:, 1]]],
                    }
                    question = Question(passage, passage.tokens[edges.ravel()], features)
                    groups.append(_Group(question, [mention for *_, mention in spans]))
        return groups

    def predict(self, docs: Iterable[Doc]) -> list[LinkProbabilities]:
        docs, labels = list(docs), self.labels
        if any(len(doc) and not doc.has_annotation("ENT_IOB") for doc in docs):
            raise ValueError(f"'{self.name}' has no entities to link: the 'context_ner' component must run before it.")
        groups = [self._groups(doc, [Mention.of(span) for span in doc.ents]) for doc in docs]
        answers = self.model.predict(
            [(doc, [group.question for group in part]) for doc, part in zip(docs, groups, strict=True)]
        )
        found: list[LinkProbabilities] = [{} for _ in docs]
        for links, doc_groups, doc_answers in zip(found, groups, answers, strict=True):
            for (question, mentions), answer in zip(doc_groups, doc_answers, strict=True):
                for row, label in numpy.argwhere(answer[:, 1:] > _NEGLIGIBLE).tolist():
                    trigger, argument = question.features["pairs"][row].tolist()
                    links[Link(mentions[trigger], mentions[argument], labels[label])] = float(answer[row, 1 + label])
        return found

    def set_annotations(self, docs: Iterable[Doc], found: list[LinkProbabilities]) -> None:
        for doc, probabilities in zip(docs, found, strict=True):
            set_relations(doc, probabilities, self.threshold)

    def lessons(self, example: Example) -> list[Question]:
        gold = results.annotation_of(example.reference)
        if unknown := {link.label for link in gold.links} - set(self.labels):
            raise ValueError(f"'{self.name}' was not initialised with the labels {sorted(unknown)}.")
        classes = {(link.trigger, link.argument): 1 + self.labels.index(link.label) for link in gold.links}
        lessons = []
        for question, mentions in self._groups(example.predicted, gold.mentions):
            wanted = numpy.array(
                [classes.get((mentions[a], mentions[b]), 0) for a, b in question.features["pairs"].tolist()]
            )
            # A kind of link that this component never saw cannot be taught.
            lessons.append(
                question._replace(gold=wanted * question.features["allowed"][numpy.arange(len(wanted)), wanted])
            )
        return lessons

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        pairs = ((results.annotation_of(eg.predicted).links, results.gold_of(eg.reference).links) for eg in examples)
        return scoring.spacy_scores("events", scoring.count(pairs))


def set_relations(doc: Doc, probabilities: LinkProbabilities, threshold: float) -> None:
    """Give each pair that is likely to be linked its likeliest label."""
    by_pair: dict[tuple[Mention, Mention], LinkProbabilities] = {}
    for link, probability in probabilities.items():
        by_pair.setdefault((link.trigger, link.argument), {})[link] = probability
    best = (max(links, key=links.__getitem__) for links in by_pair.values() if sum(links.values()) > threshold)
    results.set_links(doc, {link: probabilities[link] for link in best})


@Language.factory(
    "relations",
    requires=["doc.ents"],
    assigns=["doc._.relations"],
    default_config={"model": {"@architectures": "chemu.PackedMarkers.v1"}, "reach": 32, "threshold": 0.5},
    default_score_weights={"events_f": 1.0, "events_p": 0.0, "events_r": 0.0, "events_per_type": None},
)
def make_relations(nlp: Language, name: str, model: Head, reach: int, threshold: float) -> RelationExtractor:
    return RelationExtractor(nlp.vocab, model, name, reach=reach, threshold=threshold)
