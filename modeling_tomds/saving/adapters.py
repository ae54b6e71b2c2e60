"""Loading a LoRA adapter folder onto the base that it was trained on, and onto no other."""

import os
import re
import struct
from importlib import import_module
from typing import Any, NamedTuple

import torch
from torch import nn
from transformers import PreTrainedModel
from transformers.utils import find_adapter_config_file

from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.saving.origin import HubOptions, model_type_of

BASE_VARIABLE = "TOMDS_BASE_MODEL"

ADDITIONS = re.compile(
    r"encoder\.(embeddings\.paragraph_ranks|layers\.\d+\.self_attn\.discourse|pooling|global_layers\.\d+\b)"
    r"|decoder\.layers\.\d+\.(paragraph|topic)_attn|(en|de)coder\.document_set"
)
"""The modules that BART lacks. An adapter holds them in full."""

_PROJECTIONS = struct.Struct(">4f")
_ROUNDING = 1e-4  # between projections of the same weights, built or summed on different CPUs


class Base(NamedTuple):
    """What an adapter's config.json says of its base, under `adapter_base`."""

    kind: str  # "default", "hub" (a TOMDS model, or a BART to warm-start), or "folder" (one with no public name)
    name: str
    hash: str  # its `weight_projections`

    def __str__(self) -> str:
        return "the default model" if self.kind == "default" else f"{self.kind} model {self.name!r}"


@torch.no_grad()
def weight_projections(model: nn.Module) -> str:
    """Projections of the weights that an adapter leaves to its base. Unlike a digest, it survives rounding."""
    total = torch.zeros(4, dtype=torch.float64)
    weights = sorted(item for item in model.named_parameters() if not ADDITIONS.match(item[0]))
    for index, (_, weight) in enumerate(weights):
        matrix = weight.float().cpu().reshape(len(weight), -1)
        rows, columns = (_directions(size, index) for size in matrix.shape)
        total += ((matrix @ columns.float()) * rows).sum(0) / (1 + matrix.norm(dim=1).double().norm())
    return _PROJECTIONS.pack(*total.tolist()).hex()


def _directions(size: int, offset: int) -> torch.Tensor:
    """[size, 4] numbers that look random, and are the same under every release of PyTorch."""
    return (torch.arange(4 * size, dtype=torch.float64) + offset).square().cos().view(size, 4)


def same_weights(projections: str, others: str) -> bool:
    first, second = (_PROJECTIONS.unpack(bytes.fromhex(text)) for text in (projections, others))
    return all(abs(a - b) < _ROUNDING for a, b in zip(first, second, strict=True))


def adapter_config(name: object, options: dict[str, Any]) -> TomdsConfig | None:
    """The model config of an adapter folder or repository; None for anything else."""
    hub = HubOptions.among(options)
    if name is None or find_adapter_config_file(str(name), **hub) is None:
        return None
    settings = TomdsConfig.get_config_dict(name, **hub)[0]
    return TomdsConfig.from_dict(settings) if "adapter_base" in settings else None


def load_base(model_class: type[PreTrainedModel], config: TomdsConfig, given: object = None) -> PreTrainedModel:
    """The base that an adapter's `config` names, or the one `given` in its place, after checking its weights."""
    base = Base(**config.adapter_base)
    advice = f"set {BASE_VARIABLE} to the folder or Hub id of that model, or pass it as base_model="
    source = (
        given
        or os.environ.get(BASE_VARIABLE)
        or (base.name if base.kind == "hub" else installed("adapters").locate(base))
    )
    if not source:
        raise TomdsError(f"this adapter was trained on {base}, which is not on this machine; {advice}")
    try:
        kind = model_type_of(source)
        if kind == "bart":
            model = installed("adapters").warm_start_as(source, config)
        elif kind == "tomds" and adapter_config(source, {}) is None:
            model = model_class.from_pretrained(
                source, config=config, dtype=torch.float32, ignore_mismatched_sizes=True
            )
        else:
            raise TomdsError(f"{source} is not a whole TOMDS or BART model; this adapter needs {base}: {advice}")
    except OSError as error:
        raise TomdsError(f"this adapter was trained on {base}, but {source} cannot be loaded; {advice}") from error
    if not same_weights(weight_projections(model), base.hash):
        raise TomdsError(f"this adapter was trained on {base} ({base.hash}), and {source} has other weights; {advice}")
    return model


def installed(module: str) -> Any:
    """A module of `tomds.hub`. Saved code cannot build models, so it asks the installed package, if there is one."""
    try:
        return import_module(f"tomds.hub.{module}")
    except ImportError as error:
        raise TomdsError(
            "this folder lacks a part that needs the tomds package; install it. "
            f"For an adapter's base, you can instead set {BASE_VARIABLE} to a TOMDS folder"
        ) from error
