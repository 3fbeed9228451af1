"""`context_ner` finds entities and triggers, as BIO tags over the `transformer` component's vectors.

It sets `doc.ents` and `span._.score`, and leaves `doc._.tag_probabilities` for an ensemble to vote on: the name of
each tag ("O", "B-SOLVENT", "I-SOLVENT" ...) with an array of its probability at every token.

`mend_edges` avoids spans that have unmatched brackets, end in a hyphen or comma, or touch the span before them.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy
from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Optimizer

from chemu import results, scoring
from chemu.architectures.heads import Head, Question
from chemu.layers import bio
from chemu.layers.mending import Shapes, mend
from chemu.pipes.head_pipe import GetExamples, HeadPipe, locate
from chemu.schema import Mention
from chemu.text.normal_form import DASHES
from chemu.text.passages import procedure_passages
from chemu.text.windows import plan_windows

# Tokens that a head sees at once. Nearly every procedure is shorter.
_STRETCH = 4096
_SOFT_TAGS = "soft tags"
_OPENING, _CLOSING, _DANGLING = (
    numpy.array([*map(get_string_id, marks)], dtype="uint64") for marks in ("([{（［", ")]}）］", f",，/{DASHES}")
)

Doc.set_extension("tag_probabilities", default=None, force=True)
TagProbabilities = dict[str, numpy.ndarray]


def _tags(labels: Iterable[str]) -> list[str]:
    return ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


def log_odds(probabilities: numpy.ndarray) -> numpy.ndarray:
    probabilities = numpy.clip(probabilities, 1e-6, 1 - 1e-6)
    return numpy.log(probabilities / (1 - probabilities))


def _character_bounds(doc: Doc) -> tuple[numpy.ndarray, numpy.ndarray]:
    starts, lengths = doc.to_array([IDX, LENGTH]).astype("int64").T
    return starts, starts + lengths


def _word_starts(doc: Doc) -> numpy.ndarray:
    starts, ends = _character_bounds(doc)
    return starts > numpy.concatenate([[-1], ends[:-1]])


def _questions(doc: Doc) -> list[Question]:
    word_starts = _word_starts(doc)
    questions = []
    for passage in procedure_passages(doc):
        for window in plan_windows(passage.sentence_starts.tolist(), len(passage.tokens), size=_STRETCH, overlap=0):
            tokens = passage.tokens[window.start : window.end]
            after_gap = word_starts[tokens] | (numpy.diff(tokens, prepend=-2) > 1)
            questions.append(Question(passage, tokens, {"word_starts": after_gap}))
    return questions


def _one_ahead(batches: Iterator[list[Doc]]) -> Iterator[list[Doc]]:
    """A batch that fails does not take the one before it along."""
    held = next(batches, None)
    while held:
        try:
            following = next(batches, None)
        except Exception:
            yield held
            raise
        yield held
        held = following


class ContextTagger(HeadPipe):
    def __init__(self, vocab: Vocab, model: Head, name: str, *, mend_edges: bool = False) -> None:
        super().__init__(vocab, model, name)
        self.mend_edges = mend_edges

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg.get("labels", ()))

    def initialize(self, get_examples: GetExamples, *, nlp: Language | None = None) -> None:
        self.cfg.pop("calibration", None)
        self.cfg["labels"] = sorted({span.label_ for example in get_examples() for span in example.reference.ents})
        if not self.labels:
            raise ValueError(f"'{self.name}' found no entities in the training data.")
        self.model.initialize(Y={"labels": len(self.labels)})

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Draws one batch ahead, so that the encoder works on that while Python works on this."""
        batches = minibatch(stream, batch_size)
        for batch in _one_ahead(batches) if batch_size > 1 else batches:
            yield from super().pipe(batch, batch_size=batch_size)

    def finish_update(self, sgd: Optimizer) -> None:
        # It was fitted to the old weights.
        self.cfg.pop("calibration", None)
        super().finish_update(sgd)

    def predict(self, docs: Iterable[Doc]) -> list[TagProbabilities]:
        batch = [(doc, _questions(doc)) for doc in docs]
        tables = []
        for (doc, questions), answers in zip(batch, self.model.predict(batch), strict=True):
            table = numpy.zeros((len(doc), bio.tag_count(len(self.labels))), dtype="float32")
            table[:, 0] = 1
            for question, answer in zip(questions, answers, strict=True):
                table[question.tokens] = answer
            tables.append(dict(zip(_tags(self.labels), table.T, strict=True)))
        return tables

    def set_annotations(self, docs: Iterable[Doc], tables: list[TagProbabilities]) -> None:
        for doc, table in zip(docs, tables, strict=True):
            set_entities(doc, table, mend_edges=self.mend_edges, calibration=self.cfg.get("calibration"))

    def lessons(self, example: Example) -> list[Question]:
        gold = [Mention.of(span) for span in example.reference.ents]
        if unknown := {mention.label for mention in gold} - set(self.labels):
            raise ValueError(f"'{self.name}' was not initialised with the labels {sorted(unknown)}.")
        questions = _questions(example.predicted)
        if is_taught(example.reference):
            soft = results.stored(example.reference, _SOFT_TAGS, component="ensemble")
            table = numpy.stack([soft[tag] for tag in _tags(self.labels)], axis=1).astype("float32")
            return [question._replace(gold=table[question.tokens]) for question in questions]
        located = locate(example.predicted, gold, [question.tokens for question in questions])
        return [
            question._replace(
                gold=bio.encode(((a, b, self.labels.index(m.label)) for a, b, m in spans), len(question.tokens))
            )
            for question, spans in zip(questions, located, strict=True)
        ]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        pairs = (
            (results.annotation_of(eg.predicted).mentions, results.gold_of(eg.reference).mentions) for eg in examples
        )
        return scoring.spacy_scores("ents", scoring.count(pairs))


def tag_probabilities(doc: Doc, reader: str) -> TagProbabilities:
    if doc._.tag_probabilities is None:
        raise ValueError(f"'{reader}' has no tag probabilities: the 'context_ner' component must run before it.")
    return doc._.tag_probabilities


def store_soft_tags(doc: Doc) -> Doc:
    """Keep a teacher's tag probabilities with the Doc. A linear tagger learns those in place of its entities."""
    table = tag_probabilities(doc, "label")
    results.store(doc, _SOFT_TAGS, {tag: column.astype("float16") for tag, column in table.items()})
    return doc


def is_taught(doc: Doc) -> bool:
    return results.is_stored(doc, _SOFT_TAGS)


def _shapes(doc: Doc) -> Shapes:
    orths = doc.to_array(ORTH)[:, None]
    opens, closes, dangles = ((orths == marks).any(axis=1) for marks in (_OPENING, _CLOSING, _DANGLING))
    gap_or_dangling = opens | dangles | doc.to_array(IS_SPACE).astype(bool)
    # A line may wrap after a hyphen, so the gap there must not count.
    attached = ~_word_starts(doc) & ~numpy.roll(gap_or_dangling, 1)
    return Shapes(opens.astype(int) - closes, opens | dangles, attached)


def set_entities(
    doc: Doc, probabilities: TagProbabilities, *, mend_edges: bool, calibration: list[float] | None = None
) -> None:
    """Decode tag probabilities into the Doc. `calibration` is a slope and an intercept for the scores' log odds."""
    labels = [tag[2:] for tag in probabilities if tag.startswith("B-")]
    table = numpy.stack([probabilities[tag] for tag in _tags(labels)], axis=1)
    starts, ends = _character_bounds(doc)
    shapes, scores = _shapes(doc) if mend_edges else None, {}
    for tokens, _ in procedure_passages(doc):
        rows = table[tokens]
        tags = bio.best_valid_tags(rows)
        if shapes:
            mend(tags, rows, Shapes(*(column[tokens] for column in shapes)))
        for start, end, label, score in bio.decode(rows, tags):
            scores[Mention(int(starts[tokens[start]]), int(ends[tokens[end - 1]]), labels[label])] = score
    if calibration:
        shifted = numpy.polyval(calibration, log_odds(numpy.array([*scores.values()])))
        scores = dict(zip(scores, (1 / (1 + numpy.exp(-shifted))).tolist(), strict=True))
    results.set_mentions(doc, scores)
    doc._.tag_probabilities = probabilities


@Language.factory(
    "context_ner",
    requires=["doc._.trf_data"],
    assigns=["doc.ents", "token.ent_iob", "token.ent_type", "doc._.tag_probabilities"],
    default_config={"model": {"@architectures": "chemu.LinearTagger.v1"}, "mend_edges": False},
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_context_ner(nlp: Language, name: str, model: Head, mend_edges: bool) -> ContextTagger:
    return ContextTagger(nlp.vocab, model, name, mend_edges=mend_edges)
