"""The student: an encoder under a BiLSTM-CRF, trained afresh each time, so that it depends on its labels alone."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Adam, fix_random_seed, warmup_linear
from tqdm import tqdm

import chemu.annotation.sentence_passages  # noqa: F401
from chemu import results, scoring
from chemu.annotation import batched_crf
from chemu.annotation.encoding import FrozenEncoder, encoder_pipeline, read_tokens
from chemu.annotation.sentences import Labelled, without_overlaps
from chemu.annotation.settings import StudentOptions
from chemu.layers import bio
from chemu.layers.precision import mixed_precision
from chemu.layers.taggers import CRFTagger
from chemu.schema import Annotation, Mention
from chemu.training.corpus import gold_doc
from chemu.training.files import fingerprint
from chemu.training.fine_tuning import update

_BATCH = 8
_FROZEN_RATE, _DROPOUT = 0.01, 0.15
# By this product a base-sized encoder learns at 1e-4, and a narrower one faster.
_RATE_TIMES_WIDTH = 0.0768


def _batches(lengths: Sequence[int], options: StudentOptions) -> list[list[int]]:
    """Every epoch's batches of indices, each of sentences about equally long."""
    chance, batches = random.Random(options.random_seed), []
    for _ in range(max(options.epochs, math.ceil(options.min_steps / math.ceil(len(lengths) / _BATCH)))):
        order = sorted(range(len(lengths)), key=lambda index: lengths[index] * chance.uniform(0.85, 1.15))
        epoch = list(minibatch(order, _BATCH))
        batches += chance.sample(epoch, len(epoch))
    return batches


def _shown(batches: list[list[int]]) -> Iterator[list[int]]:
    yield from tqdm(batches, "training", unit=" steps", disable=None, leave=False, delay=2)


class Student:
    """A trained tagger over the frozen encoder's vectors."""

    def __init__(self, encoder: FrozenEncoder, labels: Sequence[str], options: StudentOptions) -> None:
        self.encoder, self.labels, self.options = encoder, sorted(labels), options

    def _tags(self, bounds: numpy.ndarray, mentions: Sequence[Mention]) -> numpy.ndarray:
        """A span that ends inside a token takes all of it."""
        starts, ends = bounds.T
        spans = [
            Mention(int(ends.searchsorted(start, "right")), int(starts.searchsorted(end)), label)
            for start, end, label in mentions
        ]
        numbered = (
            (start, end, self.labels.index(label)) for start, end, label in without_overlaps(spans) if start < end
        )
        return bio.encode(numbered, len(bounds))

    def fit(self, sentences: Sequence[Labelled]) -> None:
        encoded = self.encoder([sentence.text for sentence in sentences])
        tags = [self._tags(bounds, each.mentions) for (bounds, _), each in zip(encoded, sentences, strict=True)]
        vectors = [torch.from_numpy(each.vectors).float() for each in encoded]
        batches = _batches([len(each) for each in tags], self.options)
        tagger = CRFTagger(width=self.encoder.width, labels=len(self.labels), lstm_width=self.options.lstm_width)
        optimizer = torch.optim.AdamW(tagger.parameters(), _FROZEN_RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
        # Whole dimensions are dropped for a sentence, which costs far less than a draw for each token.
        kept = torch.ones(_BATCH, self.encoder.width)
        for batch in _shown(batches):
            masks = torch.nn.functional.dropout(kept, _DROPOUT)
            with mixed_precision(kept.device, "bf16"):
                emissions = tagger.batch_emissions([vectors[i] * mask for i, mask in zip(batch, masks, strict=False)])
            batched_crf.backpropagate(tagger.crf, emissions, [tags[i] for i in batch])
            torch.nn.utils.clip_grad_norm_(tagger.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        self._tagger = tagger.eval()

    @torch.no_grad()
    def marginals(self, texts: Sequence[str]) -> list[numpy.ndarray]:
        """For each text, the probability of each BIO tag at each token."""
        encoded, by_length, found = self.encoder(texts), defaultdict(list), dict[int, numpy.ndarray]()
        for index, each in enumerate(encoded):
            by_length[len(each.vectors)].append(index)
        for batch in (batch for indices in by_length.values() for batch in minibatch(indices, 64)):
            emissions = self._tagger.batch_emissions([torch.from_numpy(encoded[i].vectors).float() for i in batch])
            tables, _ = batched_crf.expectations(self._tagger.crf, emissions, [len(emissions)] * len(batch))
            found.update(zip(batch, tables.astype("float32").swapaxes(0, 1), strict=True))
        return [found[index] for index in range(len(texts))]

    def predict(self, texts: Sequence[str]) -> list[list[Mention]]:
        return [
            [Mention(int(bounds[a, 0]), int(bounds[b - 1, 1]), self.labels[k]) for a, b, k, _ in bio.decode(table)]
            for (bounds, _), table in zip(self.encoder(texts), self.marginals(texts), strict=True)
        ]

    def score(self, test: Sequence[Labelled]) -> dict[str, scoring.Counts]:
        found = self.predict([sentence.text for sentence in test])
        return scoring.count(zip(found, (sentence.mentions for sentence in test), strict=True))

    def _untrained(self) -> Language:
        nlp = encoder_pipeline(self.encoder.model, self.encoder.language, frozen=not self.options.fine_tune)
        model = {"@architectures": "chemu.CRFTagger.v1", "lstm_width": self.options.lstm_width}
        tagger: Any = nlp.add_pipe("context_ner", config={"model": model})
        # The labels file names the labels, even those of which there is no example yet.
        tagger.cfg["labels"] = self.labels
        nlp.get_pipe("transformer").find_listeners(tagger)  # type: ignore[attr-defined]
        tagger.model.initialize(Y={"labels": len(self.labels)})
        return nlp

    def _trained(self) -> Language:
        nlp = self._untrained()
        nlp.get_pipe("context_ner").model.shims[0].module.load_state_dict(self._tagger.state_dict())  # type: ignore[attr-defined]
        return nlp

    def pipeline(self) -> Language:
        """For texts of any length."""
        nlp = self._trained()
        nlp.add_pipe("sentence_passages", first=True)
        nlp.add_pipe("ensemble")
        cleaner: Any = nlp.add_pipe("doc_cleaner")
        cleaner.cfg["attrs"] = {"_.trf_data": None, "_.tag_probabilities": None}
        return nlp


class FineTunedStudent(Student):
    """With a copy of the encoder, which learns too."""

    def _example(self, sentence: Labelled) -> Example:
        doc = self._nlp.make_doc(sentence.text)
        whole_tokens = [Mention.of(results.span_of(doc, mention)) for mention in sentence.mentions]
        return Example(self._nlp.make_doc(sentence.text), gold_doc(doc, Annotation("", sentence.text, whole_tokens)))

    def fit(self, sentences: Sequence[Labelled]) -> None:
        self._nlp = self._untrained()
        examples = [self._example(sentence) for sentence in sentences]
        batches = _batches([len(example) for example in examples], self.options)
        rate = min(_RATE_TIMES_WIDTH / self.encoder.width, 0.002)
        schedule: Any = warmup_linear(rate, math.ceil(len(batches) / 16), len(batches) + 1)
        optimizer = Adam(schedule, L2=0.01, use_averages=False)
        for batch in _shown(batches):
            optimizer.step_schedules()
            update(self._nlp, [examples[index] for index in batch], optimizer)

    def marginals(self, texts: Sequence[str]) -> list[numpy.ndarray]:
        return [
            numpy.stack(list(doc._.tag_probabilities.values()), axis=1)[read_tokens(doc)]
            for doc in self._nlp.pipe(texts)
        ]

    def _trained(self) -> Language:
        nlp = self._untrained()
        for name, component in nlp.pipeline:
            component.model.from_bytes(self._nlp.get_pipe(name).model.to_bytes())  # type: ignore[attr-defined]
        return nlp


class Trainer:
    """Makes students, and does not train the same one twice in a row."""

    def __init__(self, encoder: FrozenEncoder, labels: Sequence[str], options: StudentOptions) -> None:
        self.encoder, self.labels, self.options = encoder, sorted(labels), options
        # Frozen students are small, and a simulation's runs share their first.
        self._train = lru_cache(maxsize=1 if options.fine_tune else 32)(self._fit)

    def _fit(self, sentences: tuple[Labelled, ...]) -> Student:
        student = (FineTunedStudent if self.options.fine_tune else Student)(self.encoder, self.labels, self.options)
        # Encoding may draw random numbers, and whether it is needed depends on the cache.
        self.encoder([sentence.text for sentence in sentences])
        fix_random_seed(self.options.random_seed)
        student.fit(sentences)
        return student

    def train(self, sentences: Sequence[Labelled]) -> Student:
        if not sentences:
            raise ValueError("there is no labelled sentence to learn from")
        return self._train(tuple(sentences))

    def fingerprint(self, *sentences: Sequence[Labelled | str]) -> str:
        """Of everything that a student's score depends on."""
        return fingerprint(self.encoder.fingerprint, self.labels, replace(self.options, model=""), sentences)
