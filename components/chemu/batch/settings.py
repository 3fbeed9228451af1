"""What the user chose for a run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    model: str = "en_chemu_trf"
    text_column: str | None = None
    encoding: str | None = None
    address: str | None = None
    workers: int | None = None
    threads: int = 1
    gpus: bool = False
    timeout: int = 600
    retry_failed: bool = False
