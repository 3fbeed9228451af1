"""Cuts a trained BERT down to fewer layers, attention heads and feed-forward units."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import torch

from chemu.layers.networks import is_plain_bert

# Keeps the refit well posed where units fire alike or never.
_RIDGE = 1e-3


def _refit(outer: torch.nn.Linear, inputs: torch.Tensor, count: int, size: int) -> torch.Tensor:
    """Keep the `count` groups of `size` inputs that move the output most, and let them stand in for the rest.

    Returns the kept inputs' indices. Their weights, found by least squares, come first; the others are zero.
    """
    mean, covariance = inputs.mean(0), inputs.T.cov()
    influence = (covariance.diag() * outer.weight.square().sum(0)).reshape(-1, size).sum(1)
    kept = torch.arange(len(mean), device=mean.device).reshape(-1, size)[influence.topk(count).indices].flatten()
    if len(kept) == len(mean):
        return kept.sort().values
    ridge = _RIDGE * covariance.diag().mean() * torch.eye(len(kept), device=mean.device)
    weight = outer.weight @ torch.linalg.solve(covariance[kept][:, kept] + ridge, covariance[kept]).T
    outer.bias.add_(outer.weight @ mean - weight @ mean[kept])
    outer.weight.zero_()[:, : len(kept)] = weight
    return kept


def _move_first(inner: torch.nn.Linear, kept: torch.Tensor) -> None:
    inner.weight[: len(kept)], inner.bias[: len(kept)] = inner.weight[kept], inner.bias[kept]


def _prune_layer(layer: Any, inputs: dict[Any, list[torch.Tensor]], heads: int, units: int) -> None:
    attention, merge = layer.attention.self, layer.attention.output.dense
    kept = _refit(merge, torch.cat(inputs[merge]), heads, attention.attention_head_size)
    for part in (attention.query, attention.key, attention.value):
        _move_first(part, kept)
    inner, outer = layer.intermediate.dense, layer.output.dense
    _move_first(inner, _refit(outer, torch.cat(inputs[outer]), units, 1))
    inner.weight, inner.bias = torch.nn.Parameter(inner.weight[:units]), torch.nn.Parameter(inner.bias[:units])
    outer.weight = torch.nn.Parameter(outer.weight[:, :units].clone())


@torch.no_grad()
def prune(network: Any, samples: Sequence[list[int]], *, layers: Sequence[int], heads: int, feed_forward: int) -> None:
    """`layers` are the indices of those to keep. `samples` are piece ids of typical text."""
    config = network.config
    if not is_plain_bert(config):
        raise ValueError(f"Only BERT and RoBERTa encoders can be pruned, not {config.model_type}.")
    depth, all_heads, units = config.num_hidden_layers, config.num_attention_heads, config.intermediate_size
    if not layers or max(layers) >= depth or not 0 < heads <= all_heads or not 0 < feed_forward <= units:
        raise ValueError(
            f"The encoder has layers 0 to {depth - 1}, with {all_heads} heads and {units} units: "
            f"it cannot keep layers {list(layers)}, with {heads} and {feed_forward}."
        )
    kept = [network.encoder.layer[index] for index in sorted(set(layers))]
    inputs: dict[Any, list[torch.Tensor]] = {
        linear: [] for layer in kept for linear in (layer.attention.output.dense, layer.output.dense)
    }
    with ExitStack() as hooks:
        for linear in inputs:
            hooks.enter_context(linear.register_forward_pre_hook(lambda own, given: inputs[own].append(given[0][0])))
        for ids in samples:
            network.eval()(input_ids=torch.tensor([ids], device=network.device))
    for layer in kept:
        _prune_layer(layer, inputs, heads, feed_forward)
    network.encoder.layer = torch.nn.ModuleList(kept)
    config.num_hidden_layers, config.kept_heads, config.intermediate_size = len(kept), heads, feed_forward
