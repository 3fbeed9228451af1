"""Cuts a trained BERT down to fewer layers and feed-forward units."""

from collections.abc import Sequence
from typing import Any

import torch

# Keeps the refit well posed where units fire alike or never.
_RIDGE = 1e-3


def _narrow(layer: Any, activations: torch.Tensor, units: int) -> None:
    """Keep the units that move the output most, and let them stand in for the rest by least squares."""
    inner, outer = layer.intermediate.dense, layer.output.dense
    mean, covariance = activations.mean(0), activations.T.cov()
    kept = (covariance.diag().sqrt() * outer.weight.norm(dim=0)).topk(units).indices
    ridge = _RIDGE * covariance.diag().mean() * torch.eye(units, device=mean.device)
    weight = outer.weight @ torch.linalg.solve(covariance[kept][:, kept] + ridge, covariance[kept]).T
    outer.bias += outer.weight @ mean - weight @ mean[kept]
    outer.weight = torch.nn.Parameter(weight)
    inner.weight, inner.bias = torch.nn.Parameter(inner.weight[kept]), torch.nn.Parameter(inner.bias[kept])


@torch.no_grad()
def prune(network: Any, samples: Sequence[list[int]], *, layers: Sequence[int], feed_forward: int) -> None:
    """`layers` are the indices of those to keep. `samples` are piece ids of typical text."""
    config = network.config
    if config.model_type not in ("bert", "roberta"):
        raise ValueError(f"Only BERT and RoBERTa encoders can be pruned, not {config.model_type}.")
    if not layers or max(layers) >= config.num_hidden_layers or feed_forward > config.intermediate_size:
        raise ValueError(
            f"The encoder has layers 0 to {config.num_hidden_layers - 1} of {config.intermediate_size} units, "
            f"so it cannot keep layers {list(layers)} of {feed_forward}."
        )
    kept = [network.encoder.layer[index] for index in layers]
    seen: dict[Any, list[torch.Tensor]] = {layer.intermediate: [] for layer in kept}
    hooks = [module.register_forward_hook(lambda module, _, output: seen[module].append(output[0])) for module in seen]
    for ids in samples:
        network.eval()(input_ids=torch.tensor([ids], device=network.device))
    for layer, hook in zip(kept, hooks, strict=True):
        hook.remove()
        _narrow(layer, torch.cat(seen[layer.intermediate]), feed_forward)
    network.encoder.layer = torch.nn.ModuleList(kept)
    config.num_hidden_layers, config.intermediate_size = len(kept), feed_forward
