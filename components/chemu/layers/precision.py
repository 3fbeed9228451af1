"""The number format that the hardware computes fastest."""

from contextlib import AbstractContextManager
from typing import Any

import torch

PRECISIONS = ("fp32", "bf16", "int8")


def has_fast_bfloat16(device: torch.device) -> bool:
    """Without these instructions bf16 is emulated, and several times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def cpu_precision(lowest: str) -> str:
    """The fastest on this CPU, down to `lowest`. Without VNNI int8 gains nothing, and its sums can overflow."""
    capabilities = torch.cpu.get_capabilities()
    if lowest == "int8" and (capabilities.get("avx512_vnni") or capabilities.get("avx_vnni")):
        return "int8"
    return "bf16" if lowest != "fp32" and has_fast_bfloat16(torch.device("cpu")) else "fp32"


def mixed_precision(device: torch.device, lowest: str) -> AbstractContextManager[Any]:
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=lowest != "fp32" and has_fast_bfloat16(device))
