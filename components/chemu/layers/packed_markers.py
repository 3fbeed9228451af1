"""Scores all pairs of spans in one pass, with their markers packed into small layers over the shared encoding."""

import torch
from torch.nn.functional import cross_entropy, scaled_dot_product_attention

_FARTHEST = 16
_HEADS = 4


def _bucket(distances: torch.Tensor) -> torch.Tensor:
    return distances.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST


class _MarkerLayer(torch.nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention_norm = torch.nn.LayerNorm(width)
        self.query_key_value = torch.nn.Linear(width, 3 * width)
        self.merge = torch.nn.Linear(width, width)
        self.feed_forward = torch.nn.Sequential(
            torch.nn.LayerNorm(width),
            torch.nn.Linear(width, 2 * width),
            torch.nn.ReLU(),
            torch.nn.Linear(2 * width, width),
        )

    def forward(self, markers: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        query, key, value = (
            self.query_key_value(self.attention_norm(markers)).unflatten(1, (3, _HEADS, -1)).permute(1, 2, 0, 3)
        )
        markers = markers + self.merge(scaled_dot_product_attention(query, key, value, bias).transpose(0, 1).flatten(1))
        return markers + self.feed_forward(markers)


class PackedMarkers(torch.nn.Module):
    """Reads the vectors of each span's first and last token, in text order.

    `types` and `sentences` have a row a span. `pairs` index the spans, and `allowed` marks their possible classes.
    """

    def __init__(self, *, width: int, types: int, classes: int, hidden: int, depth: int) -> None:
        super().__init__()
        self.project = torch.nn.Linear(width, hidden)
        self.marker_types = torch.nn.Embedding(2 * types, hidden)
        self.layers = torch.nn.ModuleList(_MarkerLayer(hidden) for _ in range(depth))
        self.marker_distance = torch.nn.Embedding(2 * _FARTHEST + 1, _HEADS)
        self.sentence_distance = torch.nn.Embedding(2 * _FARTHEST + 1, _HEADS)
        self.norm = torch.nn.LayerNorm(hidden)
        self.roles = torch.nn.Linear(2 * hidden, 4 * hidden)
        # How far apart a pair is: in spans, in sentences, and in spans that could head a pair themselves.
        self.pair_distances = torch.nn.Embedding(3 * (2 * _FARTHEST + 1), hidden)
        self.output = torch.nn.Sequential(
            torch.nn.ReLU(), torch.nn.Linear(hidden, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, classes)
        )
        with torch.no_grad():
            # Attention starts out local, each head with its own reach: a few thousand steps would not learn that.
            nearness = -(torch.arange(2 * _FARTHEST + 1) - _FARTHEST).abs()[:, None]
            self.marker_distance.weight.copy_(nearness * 0.5 ** torch.arange(_HEADS))
            self.sentence_distance.weight.copy_(nearness.expand(-1, _HEADS))
            self.pair_distances.weight.mul_(0.5)

    def _scores(
        self,
        vectors: torch.Tensor,
        types: torch.Tensor,
        sentences: torch.Tensor,
        pairs: torch.Tensor,
        allowed: torch.Tensor,
    ) -> torch.Tensor:
        order = torch.arange(len(vectors), device=vectors.device)
        markers = self.project(vectors) + self.marker_types(2 * types[order // 2] + order % 2)
        marker_sentences = sentences[order // 2]
        bias = self.marker_distance(_bucket(order - order[:, None]))
        bias = bias + self.sentence_distance(_bucket(marker_sentences - marker_sentences[:, None]))
        for layer in self.layers:
            markers = layer(markers, bias.permute(2, 0, 1))
        as_head, as_child, head_key, child_key = self.roles(self.norm(markers).reshape(len(types), -1)).chunk(4, 1)

        heads, children = pairs.T
        heads_so_far = torch.zeros_like(types).index_fill(0, heads, 1).cumsum(0)
        places = torch.stack([order[: len(types)], sentences, heads_so_far], 1)
        distances = _bucket(places[children] - places[heads]) + (2 * _FARTHEST + 1) * order[:3]
        joined = as_head[heads] + as_child[children] + head_key[heads] * child_key[children]
        return self.output(joined + self.pair_distances(distances).sum(1)).masked_fill(~allowed, -1e4)

    def forward(self, vectors: torch.Tensor, **features: torch.Tensor) -> torch.Tensor:
        return self._scores(vectors, **features).softmax(1)

    def loss(self, vectors: torch.Tensor, gold: torch.Tensor, **features: torch.Tensor) -> torch.Tensor:
        return cross_entropy(self._scores(vectors, **features), gold, reduction="sum")
