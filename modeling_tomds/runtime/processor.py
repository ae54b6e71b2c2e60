"""What the CPU can do."""

import torch


def cpu_has_bfloat16() -> bool:
    """Without these instructions bfloat16 is emulated, and many times slower than float32."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
