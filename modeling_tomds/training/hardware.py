"""Trainer's settings that follow from the machine."""

import logging
from collections.abc import Mapping
from typing import Any

import torch

from tomds.runtime.processor import cpu_has_bfloat16

logger = logging.getLogger(__name__)


def hardware_settings(chosen: Mapping[str, Any]) -> dict[str, bool]:
    """Mixed precision wherever it is fast, unless `bf16` or `fp16` was chosen to be true or false."""
    bf16, fp16 = chosen["bf16"], chosen["fp16"]
    automatic = bf16 is None and fp16 is None
    if chosen["use_cpu"] or not torch.accelerator.is_available():
        if fp16 or (bf16 and not cpu_has_bfloat16()):
            logger.warning("This CPU has no fast %s; training in float32.", "float16" if fp16 else "bfloat16")
        bf16 = bool(automatic or bf16) and cpu_has_bfloat16()
        return {"use_cpu": True, "dataloader_pin_memory": False, "bf16": bf16, "fp16": False}
    if automatic and torch.cuda.is_available():
        bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        fp16 = not bf16
    return {"bf16": bool(bf16), "fp16": bool(fp16)}
