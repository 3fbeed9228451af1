"""Predictions beside their gold labels, ready for `chemu.scoring`."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from spacy.language import Language

from chemu import results
from chemu.schema import Annotation


def predict(nlp: Language, golds: Sequence[Annotation]) -> Iterator[Annotation]:
    for gold, doc in zip(golds, nlp.pipe(gold.text for gold in golds), strict=True):
        yield results.annotation_of(doc, gold.id)


def pair_up(
    predictions: Iterable[Annotation], golds: Iterable[Annotation], on_note: Callable[[str], None]
) -> list[tuple[Annotation, Annotation]]:
    """By id. A text without a usable prediction is paired with an empty one, so it counts against recall."""
    by_id = {prediction.id: prediction for prediction in predictions}
    pairs = []
    for gold in golds:
        prediction = by_id.pop(gold.id, None)
        if prediction is None:
            on_note(f"{gold.id}: no prediction; its labels count as missed")
        elif prediction.text.rstrip() != gold.text.rstrip():
            on_note(f"{gold.id}: the prediction's text differs from the gold text; its labels count as missed")
            prediction = None
        pairs.append((prediction or Annotation(gold.id, gold.text), gold))
    for id in by_id:
        on_note(f"{id}: no gold labels; this prediction is not scored")
    return pairs
