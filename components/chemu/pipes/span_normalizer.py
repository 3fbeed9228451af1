"""`span_normalizer` gives a phrase the boundaries that the training data nearly always gives it.

An entry is a label, the phrase as found, and the phrase as wanted, which adds or drops tokens at one end:
`["WORKUP", "taken", "taken up"]`. It applies where the text has those tokens and no other span holds them, whatever
the case and spacing. The table is learnt on initialising; `entries` adds to it, and wins over it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span

from chemu import results
from chemu.pipes.head_pipe import GetExamples
from chemu.schema import Mention
from chemu.text.normal_form import normal_form

_LONGEST_PHRASE = 6
_MOST_MOVED = 3
_LEAST_EXAMPLES = 5
_LEAST_AGREEMENT = 0.9


@lru_cache(maxsize=10_000)
def _key(phrase: str) -> str:
    return normal_form(phrase).lower().replace(" ", "")


def _variants(span: Span) -> Iterator[Span]:
    """The span with one end moved."""
    doc = span.doc
    for shift in range(-_MOST_MOVED, _MOST_MOVED + 1):
        for start, end in ((span.start + shift, span.end), (span.start, span.end + shift)):
            if shift and 0 <= start < end <= len(doc) and not (doc[start].is_space or doc[end - 1].is_space):
                yield Span(doc, start, end, span.label)


def _learn(references: Iterable[Doc]) -> list[list[str]]:
    preferred: Counter[tuple[str, str, str]] = Counter()
    likely: set[tuple[str, str, str]] = set()
    for doc in references:
        for span in doc.ents:
            if len(span) <= _LONGEST_PHRASE:
                variants = list(_variants(span))
                preferred.update((span.label_, _key(variant.text), _key(span.text)) for variant in variants)
                # A tagger often stops well short of a phrase, but seldom runs far past it.
                likely.update((span.label_, _key(v.text), _key(span.text)) for v in variants if len(v) <= len(span) + 1)
    return [
        [label, found, wanted]
        for (label, found, wanted), count in sorted(preferred.items(), key=lambda item: (-item[1], item[0]))
        if (label, found, wanted) in likely
        and count >= max(_LEAST_EXAMPLES, _LEAST_AGREEMENT * (count + preferred[label, wanted, found]))
    ]


class SpanNormalizer:
    def __init__(self, name: str, entries: list[list[str]], tokenize: Callable[[str], Doc]) -> None:
        for entry in entries:
            short, long = sorted(map(_key, entry[1:]), key=len) if len(entry) == 3 else ("", "")
            if not short or not (long.startswith(short) or long.endswith(short)):
                raise ValueError(f"{entry} is not a label, a phrase, and that phrase with one end moved.")
            found, wanted = (sum(not token.is_space for token in tokenize(phrase)) for phrase in entry[1:])
            if found > _LONGEST_PHRASE + _MOST_MOVED or abs(found - wanted) > _MOST_MOVED:
                raise ValueError(
                    f"{entry}: a phrase may have {_LONGEST_PHRASE + _MOST_MOVED} tokens, and move by {_MOST_MOVED}."
                )
        self.name, self.entries = name, entries
        self._use([])

    def _use(self, learnt: list[list[str]]) -> None:
        self.learnt = learnt
        own = [(label, _key(found), _key(wanted)) for label, found, wanted in self.entries]
        # A learnt entry must not undo the user's.
        settled = {(label, wanted) for label, _, wanted in own}
        self._wanted: dict[tuple[str, str], list[str]] = defaultdict(list)
        for label, found, wanted in [*own, *(entry for entry in learnt if (entry[0], entry[1]) not in settled)]:
            self._wanted[label, found].append(wanted)

    def initialize(self, get_examples: GetExamples, *, nlp: Language | None = None) -> None:
        self._use(_learn(example.reference for example in get_examples()))

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) and not doc.has_annotation("ENT_IOB"):
            raise ValueError(f"'{self.name}' has no entities: the 'context_ner' component must run before it.")
        spans, changes, free_from = doc.ents, {}, 0
        for span, free_until in zip(spans, [*(span.start for span in spans[1:]), len(doc)], strict=False):
            if better := self._better(span, free_from, free_until):
                changes[Mention.of(span)] = Mention.of(better)
            free_from = (better or span).end
        results.replace_mentions(doc, changes)
        return doc

    def _better(self, span: Span, free_from: int, free_until: int) -> Span | None:
        if len(span) > _LONGEST_PHRASE + _MOST_MOVED:
            return None
        choices = self._wanted.get((span.label_, _key(span.text)))
        if not choices:
            return None
        free = {_key(v.text): v for v in _variants(span) if free_from <= v.start and v.end <= free_until}
        return next((free[wanted] for wanted in choices if wanted in free), None)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.json_dumps(self.learnt).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SpanNormalizer":
        learnt: Any = srsly.json_loads(data)
        self._use(learnt)
        return self

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, "table.json").write_bytes(self.to_bytes())

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "SpanNormalizer":
        return self.from_bytes(Path(path, "table.json").read_bytes())


@Language.factory("span_normalizer", requires=["doc.ents"], assigns=["doc.ents"], default_config={"entries": []})
def make_span_normalizer(nlp: Language, name: str, entries: list[list[str]]) -> SpanNormalizer:
    return SpanNormalizer(name, entries, nlp.make_doc)
