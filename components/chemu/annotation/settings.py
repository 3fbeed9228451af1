"""The options of `chemu annotate`. The command line is made from these classes, and the store remembers them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self
from urllib.parse import urlsplit

STRATEGIES = ("entropy", "least-confidence", "k-means", "random")
KEY_VARIABLE = "CHEMU_LLM_KEY"


def _option(default: Any, help: str, **limits: Any) -> Any:
    return field(default=default, metadata={"help": help, **limits})


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


@dataclass(frozen=True, kw_only=True)
class Options:
    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        return cls(**{each.name: values[each.name] for each in fields(cls) if values.get(each.name) is not None})

    def __post_init__(self) -> None:
        for each in fields(self):
            value, least, most = getattr(self, each.name), each.metadata.get("least"), each.metadata.get("most", 2**62)
            if least is not None and not (math.isfinite(value) and least <= value <= most):
                bounds = f"from {least} to {most}" if "most" in each.metadata else f"{least} or more"
                raise ValueError(f"{flag(each.name)} must be {bounds}, not {value}")
            if value not in each.metadata.get("choices", (value,)):
                raise ValueError(f"{flag(each.name)} must be one of {', '.join(each.metadata['choices'])}, not {value}")


@dataclass(frozen=True, kw_only=True)
class LoopOptions(Options):
    rounds: int = _option(10, "rounds in all, those already done included", least=0, most=10_000)
    size: int = _option(100, "sentences a round", least=1)
    strategy: str = _option("entropy", "how a round's sentences are chosen", choices=STRATEGIES)
    shortlist: int = _option(3, "a round is spread over so many times as many uncertain sentences", least=1, most=1000)


@dataclass(frozen=True, kw_only=True)
class StudentOptions(Options):
    model: str = _option("en_chemu_trf", "the encoder to start from: a Hugging Face one, or a pipeline of this library")
    fine_tune: bool = _option(False, "train the encoder too: slow without a GPU")
    # Left out of the fingerprint, since it changes no choice of the loop.
    self_train: bool = field(
        default=False, repr=False, metadata={"help": "learn also from the pool's sentences that the student is sure of"}
    )
    epochs: int = _option(20, "passes over the labelled sentences", least=1)
    min_steps: int = _option(150, "with few sentences, epochs are added to reach this many updates", least=0)
    lstm_width: int = _option(64, "of each direction of the BiLSTM", least=1, most=4096)
    random_seed: int = _option(0, "for training and for every random choice", least=0, most=2**32 - 1)


def _check_endpoint(url: str) -> None:
    """The URL is saved and printed, so it may hold no secret, and the message does not repeat it."""
    try:
        parts = urlsplit(url)
        is_plain = parts.port != 0 and parts.hostname and not (parts.query or parts.fragment or "@" in parts.netloc)
    except ValueError:
        is_plain = False
    if not is_plain or parts.scheme not in ("http", "https") or not url.isprintable():
        raise ValueError(
            "--endpoint must be a URL such as http://127.0.0.1:8080/v1, with no password or query: "
            f"a key goes in ${KEY_VARIABLE}"
        )


@dataclass(frozen=True, kw_only=True)
class LlmOptions(Options):
    endpoint: str = _option(
        "", f"an OpenAI-compatible server's URL, ending in /v1. Its key is read from ${KEY_VARIABLE}", metavar="URL"
    )
    llm: str = _option("", "the model's name on that server")
    examples: int = _option(5, "similar labelled sentences shown with each text", least=0, most=100)
    concurrency: int = _option(4, "calls at once", least=1, most=256)
    timeout: float = _option(120.0, "seconds to wait for a reply", least=0.01, most=86_400)
    retries: int = _option(5, "after a rate limit, an outage or a timeout", least=0, most=100)
    keep_going: bool = _option(False, "when the retries are used up, fail the sentence and not the run")
    reply_tokens: int = _option(1000, "the longest reply", least=1)
    reasoning_model: bool = _option(False, "send max_completion_tokens and no temperature, as such models demand")
    max_tokens: int = _option(10_000_000, "the cap on prompt and reply tokens, over all runs in WORK", least=0)
    max_cost: float = _option(-1.0, "a cap in money too, by the two prices; -1 for none", least=-1)
    input_price: float = _option(0.0, "of a million prompt tokens", least=0)
    output_price: float = _option(0.0, "of a million reply tokens", least=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.endpoint:
            _check_endpoint(self.endpoint)
