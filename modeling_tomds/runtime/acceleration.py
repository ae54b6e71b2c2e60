"""The fastest safe way to run a model on its device, leaving the caller's model as it was."""

import copy
from itertools import chain
from typing import Any

import torch
from torch import nn
from transformers import PreTrainedModel

from tomds.errors import TomdsError
from tomds.runtime.quantization import int8_is_fast, quantize

PRECISIONS = ("auto", "float32")


class Accelerated:
    """A stand-in for inference, made of the model's own modules, and made again if the model changes."""

    def __init__(self, precision: str, keep_dtype: bool = False) -> None:
        if precision not in PRECISIONS:
            raise TomdsError(f"precision must be one of {', '.join(PRECISIONS)}, not {precision!r}")
        self.precision, self.keep_dtype = precision, keep_dtype
        self._made: tuple[object, PreTrainedModel] | None = None

    def __call__(self, model: PreTrainedModel) -> PreTrainedModel:
        state = _state(model)
        if self._made is None or self._made[0] != state:
            self._made = None  # frees the old one first
            self._made = state, self._make(model)
        return self._made[1]

    @torch.no_grad()
    def _make(self, model: PreTrainedModel) -> PreTrainedModel:
        # The copy has modules of its own but shares the weights, until it replaces them.
        shared = {id(weight): nn.Parameter(weight.detach(), requires_grad=False) for weight in model.parameters()}
        fast = copy.deepcopy(model, {**shared, id(model.config): model.config}).eval()
        weight = next(fast.parameters())
        if self.precision == "float32":
            return fast.float()
        if self.keep_dtype:
            return fast
        if weight.device.type == "cpu" and int8_is_fast():
            _merge_adapters(fast.float())
            quantize(fast)
        elif weight.is_cuda and weight.dtype == torch.float32 and torch.cuda.is_bf16_supported(False):
            fast.bfloat16()
        return fast


def _state(model: nn.Module) -> object:
    layers: list[Any] = [module for module in model.modules() if hasattr(module, "base_layer")]
    adapters = ((layer.disable_adapters, *layer.active_adapters) for layer in layers)
    return tuple(chain(((w.data_ptr(), 0 if w.is_inference() else w._version) for w in model.parameters()), adapters))


def _merge_adapters(module: nn.Module) -> None:
    """Fold PEFT's layers into the linear layers that they wrap."""
    for name, child in module.named_children():
        if hasattr(child, "base_layer") and hasattr(child, "merge"):
            layer: Any = child
            if not layer.disable_adapters:
                for weight in layer.get_base_layer().parameters():
                    weight.data = weight.data.clone()  # merging writes in place, and the caller's model shares it
                layer.merge()
            setattr(module, name, layer.get_base_layer())
        else:
            _merge_adapters(child)
