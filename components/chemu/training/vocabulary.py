"""Give a pretrained encoder a cased vocabulary learnt on the domain's text: fewer pieces, and smaller weights."""

from collections.abc import Iterable
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerFast

_SPECIAL = {
    "pad_token": "[PAD]",
    "unk_token": "[UNK]",
    "cls_token": "[CLS]",
    "sep_token": "[SEP]",
    "mask_token": "[MASK]",
}
# Pieces stay inside the pipeline's tokens, and keep the space before them: it shows where a name ends.
_TOKEN = r" ?(?:\p{L}+|\d+|\S)"


def learn_vocabulary(texts: Iterable[str], size: int) -> PreTrainedTokenizerFast:
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_TOKEN), "isolated")
    trainer = trainers.BpeTrainer(
        vocab_size=size, special_tokens=list(_SPECIAL.values()), limit_alphabet=200, show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]", special_tokens=[(name, tokenizer.token_to_id(name)) for name in ("[CLS]", "[SEP]")]
    )
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **_SPECIAL)


@torch.no_grad()
def transplant_vocabulary(model: Any, old: Any, new: Any) -> None:
    """Start each new piece from the old pieces that spell it."""
    old_vectors = model.get_input_embeddings().weight.clone()
    old_ids = old.get_vocab()
    # An uncased encoder would give "No", "NO" and " no" one vector, so each trait adds a direction of its own.
    spaced, capitalised, upper = 0.3 * old_vectors.std() * torch.randn(3, old_vectors.shape[1])
    vectors = torch.empty(len(new), old_vectors.shape[1])
    for piece, index in new.get_vocab().items():
        word = piece.strip()
        ids = old(word, add_special_tokens=False)["input_ids"] or [old.unk_token_id]
        if piece.islower() and f"##{piece}" in old_ids:
            ids = [old_ids[f"##{piece}"]]
        vectors[index] = old_vectors[ids].sum(0) / len(ids) ** 0.75
        vectors[index] += spaced * (word != piece) + capitalised * word[:1].isupper() + upper * word[1:].isupper()
    for role in _SPECIAL:
        vectors[getattr(new, f"{role}_id")] = old_vectors[getattr(old, f"{role}_id")]
    model.resize_token_embeddings(len(new), mean_resizing=False)
    model.get_input_embeddings().weight.copy_(vectors)
    model.config.pad_token_id = new.pad_token_id
