"""Post-train an encoder on new-domain text by masked language modelling."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer, Trainer, TrainingArguments, set_seed

from chemu.layers.precision import has_fast_bfloat16
from chemu.training.mix_review import NOT_MASKED, MixReview, write_pieces
from chemu.training.texts import read_texts
from chemu.training.vocabulary import learn_vocabulary, transplant_vocabulary


@dataclass(frozen=True, kw_only=True)
class PostTraining:
    """A profile's `[post_training]` section. `batch` counts blocks over all processes."""

    encoder: str
    steps: int
    length: int
    batch: int
    device_batch: int
    learn_rate: float
    warmup: int
    weight_decay: float
    checkpoint_every: int
    rehearsal_share: float
    masked: float
    dropout: bool
    vocabulary: int = 0
    deepspeed: str = ""
    seed: int = 0


class _MaskedPiecesTrainer(Trainer):
    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> torch.Tensor:
        """Score the vocabulary only where a piece is masked: the other scores cost a quarter of a step."""
        masked = inputs["labels"] != NOT_MASKED
        output_layer = self.accelerator.unwrap_model(model).get_output_embeddings()
        with output_layer.register_forward_pre_hook(lambda _, hidden: hidden[0][masked]):
            scores = model(input_ids=inputs["input_ids"]).logits
        return torch.nn.functional.cross_entropy(scores.float(), inputs["labels"][masked])


def _is_whole(state: Path) -> bool:
    try:
        return bool(json.loads(state.read_text()))
    except json.JSONDecodeError:
        return False


def checkpoints(folder: Path) -> list[Path]:
    """Whole checkpoints, oldest first. The Trainer writes its state last."""
    found = (state.parent for state in folder.glob("checkpoint-*/trainer_state.json") if _is_whole(state))
    return sorted(found, key=lambda path: int(path.name.removeprefix("checkpoint-")))


def prepare(settings: PostTraining, domain: Path, rehearsal: Path, folder: Path) -> None:
    """Write the starting encoder and the corpora as pieces, each once. Do this before starting several processes."""
    if not (folder / "start").exists():
        set_seed(settings.seed)
        tokenizer = AutoTokenizer.from_pretrained(settings.encoder)
        model = AutoModelForMaskedLM.from_pretrained(settings.encoder, dtype=torch.float32)
        if settings.vocabulary:
            learnt = learn_vocabulary(read_texts(domain), settings.vocabulary)
            transplant_vocabulary(model, tokenizer, learnt)
            tokenizer = learnt
        model.save_pretrained(folder / "start.part")
        tokenizer.save_pretrained(folder / "start.part")
        (folder / "start.part").rename(folder / "start")
    for texts, pieces in ((domain, folder / "domain.pieces"), (rehearsal, folder / "rehearsal.pieces")):
        if not pieces.exists():
            write_pieces(read_texts(texts), AutoTokenizer.from_pretrained(folder / "start"), pieces)


def post_train(settings: PostTraining, folder: Path, *, gpu: bool = False) -> None:
    """Train in a prepared `folder`, going on from its last checkpoint. Under `torchrun`, every process calls this."""
    processes = int(os.environ.get("WORLD_SIZE", 1))
    accumulated, remainder = divmod(settings.batch, settings.device_batch * processes)
    if remainder:
        raise ValueError(f"batch must be a multiple of device_batch times the {processes} processes.")
    arguments = TrainingArguments(
        str(folder),
        max_steps=settings.steps,
        per_device_train_batch_size=settings.device_batch,
        gradient_accumulation_steps=accumulated,
        learning_rate=settings.learn_rate,
        warmup_steps=settings.warmup,
        weight_decay=settings.weight_decay,
        save_steps=settings.checkpoint_every,
        logging_steps=max(1, settings.checkpoint_every // 10),
        train_sampling_strategy="sequential",
        use_cpu=not gpu,
        bf16=has_fast_bfloat16(torch.device("cuda" if gpu else "cpu")),
        deepspeed=settings.deepspeed or None,
        seed=settings.seed,
        report_to="none",
        disable_tqdm=not sys.stderr.isatty(),
        dataloader_pin_memory=gpu,
    )
    tokenizer = AutoTokenizer.from_pretrained(folder / "start")
    model = AutoModelForMaskedLM.from_pretrained(folder / "start", attn_implementation=None if gpu else "eager")
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout) and not settings.dropout:
            module.p = 0.0
    blocks = MixReview(
        folder / "domain.pieces",
        folder / "rehearsal.pieces",
        tokenizer,
        share=settings.rehearsal_share,
        length=settings.length,
        masked=settings.masked,
        size=settings.steps * settings.batch,
        seed=settings.seed,
    )
    trainer = _MaskedPiecesTrainer(model, arguments, train_dataset=blocks, processing_class=tokenizer)
    # The loss is a mean over one device batch, which the Trainer must divide among accumulated steps.
    trainer.model_accepts_loss_kwargs = False
    finished = checkpoints(folder)
    trainer.train(resume_from_checkpoint=str(finished[-1]) if finished else None)
