"""Loading a LoRA adapter folder onto the base that it was trained on, and onto no other."""

import os
import re
import struct
from typing import Any, NamedTuple

import torch
from torch import nn
from transformers import GenerationConfig, PreTrainedModel
from transformers.utils import find_adapter_config_file

from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError

BASE_VARIABLE = "TOMDS_BASE_MODEL"

ADDITIONS = re.compile(
    r"encoder\.(embeddings\.paragraph_ranks|layers\.\d+\.self_attn\.discourse|pooling|global_layers\.\d+\b)"
    r"|decoder\.layers\.\d+\.(paragraph|topic)_attn|(en|de)coder\.document_set"
)
"""The modules that BART lacks. An adapter holds them in full."""

_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")
_HASH_LAYOUT = struct.Struct(">4f")
_ROUNDING = 1e-4  # between two hashes of the same weights, built or summed on different CPUs


class Base(NamedTuple):
    """What an adapter's config.json says of its base, under `adapter_base`."""

    kind: str  # "default", "hub" (a TOMDS model, or a BART to warm-start), or "folder" (one with no public name)
    name: str
    hash: str

    def __str__(self) -> str:
        return "the default model" if self.kind == "default" else f"{self.kind} model {self.name!r}"


@torch.no_grad()
def weights_hash(model: nn.Module) -> str:
    """Projections of the weights that an adapter leaves to its base. Unlike a digest, it survives rounding."""
    total = torch.zeros(4, dtype=torch.float64)
    weights = sorted(item for item in model.named_parameters() if not ADDITIONS.match(item[0]))
    for index, (_, weight) in enumerate(weights):
        matrix = weight.float().cpu().reshape(len(weight), -1)
        rows, columns = (_directions(size, index) for size in matrix.shape)
        total += ((matrix @ columns.float()) * rows).sum(0) / (1 + matrix.norm(dim=1).double().norm())
    return _HASH_LAYOUT.pack(*total.tolist()).hex()


def _directions(size: int, offset: int) -> torch.Tensor:
    """[size, 4] numbers that look random, and are the same under every release of PyTorch."""
    return (torch.arange(4 * size, dtype=torch.float64) + offset).square().cos().view(size, 4)


def same_weights(first_hash: str, second_hash: str) -> bool:
    first, second = (_HASH_LAYOUT.unpack(bytes.fromhex(text)) for text in (first_hash, second_hash))
    return all(abs(a - b) < _ROUNDING for a, b in zip(first, second, strict=True))


def adapter_config(name: object, options: dict[str, Any]) -> TomdsConfig | None:
    """The model config of an adapter folder or repository; None for anything else."""
    hub = _hub_options(options)
    if name is None or find_adapter_config_file(str(name), **hub) is None:
        return None
    settings = TomdsConfig.get_config_dict(name, **hub)[0]
    return TomdsConfig.from_dict(settings) if "adapter_base" in settings else None


def load_base(model_class: type[PreTrainedModel], config: TomdsConfig, given: object = None) -> PreTrainedModel:
    """The base that an adapter's `config` names, or the one `given` in its place, after checking its hash."""
    base = Base(**config.adapter_base)
    advice = f"set {BASE_VARIABLE} to the folder or Hub id of that model, or pass it as base_model="
    source = given or os.environ.get(BASE_VARIABLE) or (base.name if base.kind == "hub" else _package().locate(base))
    if not source:
        raise TomdsError(f"this adapter was trained on {base}, which is not on this machine; {advice}")
    try:
        kind = TomdsConfig.get_config_dict(source)[0].get("model_type")
        if kind == "bart":
            model = _package().warm_start_as(source, config)
        elif kind == "tomds" and adapter_config(source, {}) is None:
            model = model_class.from_pretrained(
                source, config=config, dtype=torch.float32, ignore_mismatched_sizes=True
            )
        else:
            raise TomdsError(f"{source} is not a whole TOMDS or BART model; this adapter needs {base}: {advice}")
    except OSError as error:
        raise TomdsError(f"this adapter was trained on {base}, but {source} cannot be loaded; {advice}") from error
    if not same_weights(weights_hash(model), base.hash):
        raise TomdsError(f"this adapter was trained on {base} ({base.hash}), and {source} has other weights; {advice}")
    return model


def _package() -> Any:
    try:
        from tomds.hub import adapters
    except ImportError as error:
        raise TomdsError(
            f"finding this adapter's base needs the tomds package; install it, or set {BASE_VARIABLE} to a TOMDS folder"
        ) from error
    return adapters


def _hub_options(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in _HUB_OPTIONS if options.get(name) is not None}


class AdapterLoadingMixin:
    @classmethod
    def from_pretrained(cls: Any, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """An adapter comes back merged into its base, as a plain model. `base_model=` says where that base is."""
        given = kwargs.pop("base_model", None)
        name = (kwargs.get("adapter_kwargs") or {}).get("_adapter_model_path") or pretrained_model_name_or_path
        load = super().from_pretrained  # type: ignore[misc]
        if (config := adapter_config(name, kwargs)) is None:
            return load(pretrained_model_name_or_path, *args, **kwargs)
        try:
            from peft import PeftModel
        except ImportError as error:
            raise TomdsError(f"{name} is an adapter, which needs the peft package") from error

        hub = _hub_options(kwargs)
        adapted = PeftModel.from_pretrained(load_base(cls, config, given), str(name), torch_device="cpu", **hub)
        if name != pretrained_model_name_or_path or kwargs.get("config") is None:  # else the caller's config stands
            overrides = {key: kwargs.pop(key) for key in list(kwargs) if key != "dtype" and key in config.to_dict()}
            config.update(overrides)
            kwargs["config"] = config
        kwargs.setdefault("generation_config", GenerationConfig.from_pretrained(name, **hub))
        kwargs |= {"adapter_kwargs": None, "state_dict": adapted.merge_and_unload().state_dict()}
        loaded = load(None, *args, **kwargs)
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        model.name_or_path = model.config.name_or_path = str(name)
        vars(model.config).pop("adapter_base", None)
        return loaded
