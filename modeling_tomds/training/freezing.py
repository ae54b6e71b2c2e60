"""Training only the modules that `--trainable_modules` names."""

from collections.abc import Sequence

from peft import PeftModel
from torch import nn

from tomds.errors import TomdsError


def is_within(name: str, modules: Sequence[str]) -> bool:
    """Naming no module stands for all of them."""
    return not modules or any(name.startswith(f"{module}.") or name == module for module in modules)


def check_modules(model: nn.Module, modules: Sequence[str]) -> None:
    if unknown := sorted(set(modules) - set(dict(_unwrapped(model).named_modules()))):
        raise TomdsError(f"--trainable_modules: this model has no module {', '.join(unknown)}")


def freeze_all_but(model: nn.Module, modules: Sequence[str]) -> None:
    """Tied token embeddings go by the encoder's name for them, so tuning the decoder leaves the encoder as it was."""
    for name, weight in _unwrapped(model).named_parameters():
        if not is_within(name, modules):
            weight.requires_grad_(False)
    if not any(weight.requires_grad for weight in model.parameters()):
        raise TomdsError(f"--trainable_modules: there is nothing to train in {', '.join(modules)}")


def _unwrapped(model: nn.Module) -> nn.Module:
    return model.get_base_model() if isinstance(model, PeftModel) else model
