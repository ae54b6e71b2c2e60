"""The shipped weights: only what training changed, as a difference from a model on the Hub."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import nn

WEIGHTS = Path(__file__).parent / "weights"

_DOWN, _UP = ".lora_down", ".lora_up"


def save_delta(model: nn.Module, path: str | Path, whole: tuple[str, ...] = ()) -> None:
    """Save each LoRA pair, and every trainable weight or weight under a `whole` prefix as it is."""
    delta = {}
    for name, module in model.named_modules():
        if hasattr(module, "lora_A"):
            delta[name + _DOWN] = module.lora_A["default"].weight
            delta[name + _UP] = module.lora_B["default"].weight * module.scaling["default"]
    for name, weight in model.state_dict(keep_vars=True).items():
        if (weight.requires_grad or name.startswith(whole)) and ".lora_" not in name:
            delta[name.replace(".modules_to_save.default", "")] = weight
    save_file({name: weight.detach().half().contiguous() for name, weight in delta.items()}, path)


@torch.no_grad()
def apply_delta(model: nn.Module, path: str | Path) -> None:
    delta, weights = load_file(path), model.state_dict()
    for name, value in delta.items():
        if name.endswith(_DOWN):
            layer = name.removesuffix(_DOWN)
            weights[f"{layer}.weight"].addmm_(delta[layer + _UP].float(), value.float())
        elif not name.endswith(_UP):
            weights[name].copy_(value)
