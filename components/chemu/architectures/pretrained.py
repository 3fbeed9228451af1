"""A pretrained encoder with its wordpieces, fetched once for training and saved whole with the pipeline."""

from typing import Any

import torch
import transformers

from chemu.layers.encoder import Encoder
from chemu.layers.networks import longest_input
from chemu.text.wordpieces import Wordpiecer


class PretrainedEncoder(torch.nn.Module):
    def __init__(self, encoder: Encoder, tokenizer: str, unknown_id: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.wordpiecer = Wordpiecer(tokenizer, unknown_id)


def rebuild(*, config: str, tokenizer: str, unknown_id: int, **special_ids: int) -> PretrainedEncoder:
    return PretrainedEncoder(Encoder.from_config(config, **special_ids), tokenizer, unknown_id)


def check_window(window: int, config: Any) -> None:
    if not 8 <= window <= longest_input(config):
        raise ValueError(f"The window must hold between 8 and {longest_input(config)} pieces, not {window}.")


def fetch(
    name: str, overrides: dict[str, Any], *, window: int, new_pieces: int = 0
) -> tuple[PretrainedEncoder, dict[str, Any]]:
    """Load a model by its Hugging Face name or its folder. Also returns the arguments of `rebuild`."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    # Overrides that this kind of encoder does not have are passed over.
    config = transformers.AutoConfig.from_pretrained(name, **overrides)
    network = transformers.AutoModel.from_pretrained(name, config=config, dtype=torch.float32)
    check_window(window, network.config)
    if new_pieces:
        network.resize_token_embeddings(network.config.vocab_size + new_pieces, mean_resizing=False)
    special_ids = {
        "first_id": tokenizer.cls_token_id,
        "last_id": tokenizer.sep_token_id,
        "mask_id": tokenizer.mask_token_id,
    }
    pieces = {"tokenizer": tokenizer.backend_tokenizer.to_str(), "unknown_id": tokenizer.unk_token_id}
    shape = {"config": network.config.to_json_string(), **pieces, **special_ids}
    return PretrainedEncoder(Encoder(network, **special_ids), **pieces), shape
