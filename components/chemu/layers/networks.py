"""What differs between kinds of Hugging Face encoder."""

from typing import Any

import torch

_ROBERTA_KIN = ("roberta", "xlm-roberta", "camembert", "mpnet", "longformer")


def is_plain_bert(config: Any) -> bool:
    """Whether its layers are BERT's, which can be pruned, and run through OpenVINO."""
    return config.model_type in ("bert", "roberta") and config.hidden_act == "gelu" and not config.is_decoder


def first_position(config: Any) -> int:
    """RoBERTa and its kin count positions on from their padding's id."""
    return config.pad_token_id + 1 if config.model_type in _ROBERTA_KIN else 0


def longest_input(config: Any) -> int:
    return config.max_position_embeddings - first_position(config)


def drop_silent_heads(network: Any) -> None:
    """transformers cannot save a BERT with fewer heads, so pruning silences all but the first `kept_heads`."""
    for layer in network.encoder.layer if hasattr(network.config, "kept_heads") else ():
        attention, merge = layer.attention.self, layer.attention.output.dense
        width = network.config.kept_heads * attention.attention_head_size
        for part in (attention.query, attention.key, attention.value):
            part.weight, part.bias = (torch.nn.Parameter(values[:width].clone()) for values in (part.weight, part.bias))
            part.out_features = width
        merge.weight, merge.in_features = torch.nn.Parameter(merge.weight[:, :width].clone()), width
