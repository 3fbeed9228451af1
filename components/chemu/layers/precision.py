"""The number format that the hardware computes fastest."""

from contextlib import AbstractContextManager
from typing import Any

import torch


def has_fast_bfloat16(device: torch.device) -> bool:
    """Without these instructions bf16 is emulated, and several times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def mixed_precision(device: torch.device) -> AbstractContextManager[Any]:
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=has_fast_bfloat16(device))
