"""LoRA on the token layers, with the modules that TOMDS adds trained in full."""

import re
from os import PathLike
from typing import Any

from peft import LoraConfig, PeftModel, get_peft_model
from torch import nn

from tomds.errors import TomdsError
from tomds.modeling_tomds import TomdsForConditionalGeneration
from tomds.saving.adapters import ADDITIONS, Base
from tomds.training.arguments import ModelArguments
from tomds.training.freezing import is_within

_TOKEN_LAYER = re.compile(r"(encoder|decoder)\.layers\.")


def with_lora(model: TomdsForConditionalGeneration, base: Base, arguments: ModelArguments) -> PeftModel:
    modules = dict(model.named_modules())
    linear = [name for name, module in modules.items() if isinstance(module, nn.Linear) and _TOKEN_LAYER.match(name)]
    candidates = [name for name in linear if not ADDITIONS.match(name) and is_within(name, arguments.trainable_modules)]
    targets: set[str] = set()
    for pattern in arguments.lora_target_modules:
        if not (matches := {name for name in candidates if re.search(rf"(^|\.)({pattern})$", name)}):
            raise TomdsError(
                f"--lora_target_modules: {pattern!r} names no linear layer of the token layers in training"
            )
        targets |= matches
    config = LoraConfig(
        r=arguments.lora_r,
        lora_alpha=arguments.lora_alpha,
        lora_dropout=arguments.lora_dropout,
        target_modules="|".join(map(re.escape, sorted(targets))),
        modules_to_save=[name for name in modules if ADDITIONS.fullmatch(name)],
    )
    name_base(model, base)
    return get_peft_model(model, config)


def name_base(model: TomdsForConditionalGeneration, base: Base) -> None:
    """PEFT would write the base's local path into the adapter."""
    model.name_or_path = model.config.name_or_path = base.name
    model.config.adapter_base = base._asdict()


def save_adapter(model: PeftModel, folder: str | PathLike[str], state_dict: dict[str, Any] | None = None) -> None:
    """PEFT's files, and with them the settings and the code that let the folder load like any other model."""
    model.save_pretrained(str(folder), state_dict=state_dict, save_embedding_layers=False)
    inner = model.get_base_model()
    inner.config.save_pretrained(folder)
    inner.generation_config.save_pretrained(folder)
