"""Masked blocks of new-domain text, mixed with a share of rehearsal text (Mix-Review, He et al. 2021)."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy
import torch
from spacy.util import minibatch
from tqdm import tqdm

NOT_MASKED = -100


def write_pieces(texts: Iterable[str], tokenizer: Any, path: Path) -> None:
    """Stream texts into one flat file of piece ids, so that a corpus of any size can be read at random."""
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        for batch in minibatch(tqdm(texts, desc=f"Reading {path.stem} text", unit=" texts", disable=None), 1000):
            for ids in tokenizer([f" {text}" for text in batch], add_special_tokens=False, verbose=False)["input_ids"]:
                file.write(numpy.array([*ids, tokenizer.sep_token_id], dtype="int32").tobytes())
    unfinished.rename(path)


def _blocks(path: Path, length: int) -> numpy.ndarray:
    count = path.stat().st_size // 4 // length
    if not count:
        raise ValueError(f"The {path.stem} text is shorter than one block of {length} pieces.")
    return numpy.memmap(path, dtype="int32", mode="r", shape=(count, length))


class MixReview(torch.utils.data.Dataset):
    """Each epoch is all of the domain text and a fresh `share` of the rehearsal text, shuffled.

    An item depends on its index and the seed alone, so a resumed run sees what an unbroken one would.
    """

    def __init__(
        self,
        domain: Path,
        rehearsal: Path,
        tokenizer: Any,
        *,
        share: float,
        length: int,
        masked: float,
        size: int,
        seed: int,
    ) -> None:
        self.domain, self.rehearsal = _blocks(domain, length - 2), _blocks(rehearsal, length - 2)
        self.rehearsed = round(share * len(self.rehearsal))
        self.tokenizer, self.masked, self.size, self.seed = tokenizer, masked, size, seed
        self._epoch, self._order = -1, numpy.empty(0, dtype=int)

    def __len__(self) -> int:
        return self.size

    def block(self, index: int) -> numpy.ndarray:
        epoch, position = divmod(index, len(self.domain) + self.rehearsed)
        if epoch != self._epoch:
            random = numpy.random.default_rng([self.seed, 0, epoch])
            rehearsed = len(self.domain) + random.choice(len(self.rehearsal), self.rehearsed, replace=False)
            self._order = random.permutation(numpy.concatenate([numpy.arange(len(self.domain)), rehearsed]))
            self._epoch = epoch
        row = self._order[position]
        return self.domain[row] if row < len(self.domain) else self.rehearsal[row - len(self.domain)]

    def __getitem__(self, index: int) -> dict[str, torch.Tensor]:
        ids = numpy.array([self.tokenizer.cls_token_id, *self.block(index), self.tokenizer.sep_token_id])
        random = numpy.random.default_rng([self.seed, 1, index])
        chosen = 1 + random.choice(len(ids) - 2, max(1, round(self.masked * len(ids))), replace=False)
        labels = numpy.full_like(ids, NOT_MASKED)
        labels[chosen] = ids[chosen]
        # BERT's recipe: eight in ten are masked, one is replaced at random, one is left as it is.
        fate = random.random(len(chosen))
        ids[chosen[fate < 0.8]] = self.tokenizer.mask_token_id
        ids[chosen[fate > 0.9]] = random.integers(len(self.tokenizer), size=(fate > 0.9).sum())
        return {"input_ids": torch.from_numpy(ids), "labels": torch.from_numpy(labels)}
