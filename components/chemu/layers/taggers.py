"""Heads that turn one passage's token vectors into probabilities of BIO tags.

`word_starts` marks the tokens that follow a gap. Every loss is a sum.
"""

import torch
from torch.nn.functional import cross_entropy

from chemu.layers import bio
from chemu.layers.crf import CRF


class LinearTagger(torch.nn.Module):
    def __init__(self, *, width: int, labels: int) -> None:
        super().__init__()
        self.output = torch.nn.Linear(width, bio.tag_count(labels))

    def forward(self, vectors: torch.Tensor, word_starts: torch.Tensor) -> torch.Tensor:
        return self.output(vectors).softmax(1)

    def loss(self, vectors: torch.Tensor, gold: torch.Tensor, word_starts: torch.Tensor) -> torch.Tensor:
        return cross_entropy(self.output(vectors), gold, reduction="sum")


class CRFTagger(torch.nn.Module):
    """With a BiLSTM below the CRF, unless `lstm_width` is 0."""

    def __init__(self, *, width: int, labels: int, lstm_width: int) -> None:
        super().__init__()
        self.lstm = torch.nn.LSTM(width, lstm_width, bidirectional=True) if lstm_width else None
        self.output = torch.nn.Linear(2 * lstm_width or width, bio.tag_count(labels))
        self.crf = CRF(bio.tag_count(labels))

    def _emissions(self, vectors: torch.Tensor) -> torch.Tensor:
        return self.output(vectors if self.lstm is None else self.lstm(vectors)[0])

    def batch_emissions(self, passages: list[torch.Tensor]) -> torch.Tensor:
        """By position and passage. Exact only for equal lengths, since the backward LSTM reads any padding."""
        return self._emissions(torch.nn.utils.rnn.pad_sequence(passages)).float()

    def forward(self, vectors: torch.Tensor, word_starts: torch.Tensor) -> torch.Tensor:
        return self.crf.marginals(self._emissions(vectors))

    def loss(self, vectors: torch.Tensor, gold: torch.Tensor, word_starts: torch.Tensor) -> torch.Tensor:
        return self.crf.loss(self._emissions(vectors), gold)


class SpanTagger(torch.nn.Module):
    """Classifies spans by their first token, last token and width, as in PURE (Zhong and Chen 2021).

    Candidates have up to `longest` tokens, or are up to `longest` whole words: that reaches long chemical names.
    """

    def __init__(self, *, width: int, labels: int, longest: int, hidden: int) -> None:
        super().__init__()
        self.labels, self.longest = labels, longest
        # The sum of these three is one layer over the concatenation, computed once a token and not once a span.
        self.first, self.last = torch.nn.Linear(width, hidden), torch.nn.Linear(width, hidden)
        self.widths = torch.nn.Embedding(longest + 1, hidden)
        self.output = torch.nn.Linear(hidden, labels + 1)
        with torch.no_grad():
            self.widths.weight.mul_(0.3)
            self.output.bias[0] = 5.0  # Nearly all candidates are no entity.

    def candidates(self, word_starts: torch.Tensor) -> torch.Tensor:
        length, device = len(word_starts), word_starts.device
        runs = []
        word_borders = torch.cat([word_starts.nonzero()[:, 0], torch.tensor([length], device=device)])
        for borders in (torch.arange(length + 1, device=device), word_borders):
            runs += [torch.stack([borders[:-size], borders[size:]], 1) for size in range(1, self.longest + 1)]
        # A name is often followed by a stop or a comma with no gap between.
        trimmed = torch.cat(runs[self.longest :]) - torch.tensor([0, 1], device=device)
        starts, ends = torch.cat([*runs, trimmed[trimmed[:, 0] < trimmed[:, 1]]]).T
        keys = (starts * (length + 1) + ends).unique()
        return torch.stack([keys // (length + 1), keys % (length + 1)], 1)

    def _scores(self, vectors: torch.Tensor, spans: torch.Tensor) -> torch.Tensor:
        starts, ends = spans.T
        widths = self.widths((ends - starts - 1).clamp(max=self.longest))
        ends_vectors = self.first(vectors).index_select(0, starts) + self.last(vectors).index_select(0, ends - 1)
        return self.output((ends_vectors + widths).relu())

    def forward(self, vectors: torch.Tensor, word_starts: torch.Tensor) -> torch.Tensor:
        """The likeliest spans that do not overlap lend their probabilities to their tokens."""
        spans = self.candidates(word_starts)
        probabilities = self._scores(vectors, spans).softmax(1)
        tags = vectors.new_zeros(len(vectors), bio.tag_count(self.labels))
        tags[:, 0] = 1
        for index in probabilities[:, 0].argsort()[: int((probabilities[:, 0] < 0.95).sum())]:
            (start, end), row = spans[index].tolist(), probabilities[index]
            if (tags[start:end, 0] == 1).all():
                tags[start:end, 0], tags[start, 1::2], tags[start + 1 : end, 2::2] = row[0], row[1:], row[1:]
        return tags

    def loss(self, vectors: torch.Tensor, gold: torch.Tensor, word_starts: torch.Tensor) -> torch.Tensor:
        spans = self.candidates(word_starts)
        classes = {(start, end): label + 1 for start, end, label in bio.spans_of(gold.cpu().numpy())}
        wanted = gold.new_tensor([classes.get((start, end), 0) for start, end in spans.tolist()])
        return cross_entropy(self._scores(vectors, spans), wanted, reduction="sum")
