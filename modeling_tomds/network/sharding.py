"""What FSDP needs to know about the decoder."""

from collections.abc import Callable
from typing import Any

from torch import nn


def gathered(layer: nn.Module, method: str) -> Callable[..., Any]:
    """A layer's method, which may use its weights. FSDP would gather them for `forward` alone."""
    if hasattr(layer, "unshard") and method not in vars(layer):
        from torch.distributed.fsdp import register_fsdp_forward_method  # some builds of PyTorch lack it

        register_fsdp_forward_method(layer, method)
    return getattr(layer, method)
