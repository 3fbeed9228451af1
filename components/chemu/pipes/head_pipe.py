"""What the tagger and the relation component share."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer

from chemu.architectures.heads import Head, Question
from chemu.schema import Mention

GetExamples = Callable[[], Iterable[Example]]


def locate(doc: Doc, mentions: Iterable[Mention], tokens: list[numpy.ndarray]) -> list[list[tuple[int, int, Mention]]]:
    """For each array of token indices, the mentions wholly in it, in order, with their start and end in that array."""
    located: list[list[tuple[int, int, Mention]]] = [[] for _ in tokens]
    firsts = numpy.array([part[0] for part in tokens])
    for mention in sorted(mentions) if tokens else ():
        span = doc.char_span(mention.start, mention.end)
        if span is None:
            continue
        index = max(0, int(firsts.searchsorted(span.end - 1, side="right")) - 1)
        start, end = tokens[index].searchsorted((span.start, span.end)).tolist()
        if start < end and (index == 0 or tokens[index - 1][-1] < span.start):
            located[index].append((start, end, mention))
    return located


class HeadPipe(TrainablePipe):
    """A component whose model is a `Head`."""

    def __init__(self, vocab: Vocab, model: Head, name: str) -> None:
        self.vocab, self.model, self.name = vocab, model, name
        self.cfg: dict[str, Any] = {}
        self.scorer = None

    def lessons(self, example: Example) -> list[Question]:
        """The example's questions, with their answers."""
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{self.name}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if any(len(example.predicted) for example in examples):
            found, backprop = self.model.begin_update(
                [(example.predicted, self.lessons(example)) for example in examples]
            )
            backprop(None)
            losses[self.name] += float(sum(map(sum, found)))
            if sgd:
                self.finish_update(sgd)
        return losses
