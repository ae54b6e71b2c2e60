"""What the model's `from_pretrained` adds: it merges an adapter, and remembers where the model came from."""

from typing import Any

from transformers import GenerationConfig
from transformers.utils import resolve_revision

from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.saving.adapters import adapter_config, load_base
from tomds.saving.origin import HubOptions


class LoadingMixin:
    hub_options = HubOptions()  # with `name_or_path`, they find the model's tokenizer

    @classmethod
    def from_pretrained(cls: Any, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """An adapter comes back merged into its base, as a plain model. `base_model=` says where that base is."""
        given = kwargs.pop("base_model", None)
        name = (kwargs.get("adapter_kwargs") or {}).get("_adapter_model_path") or pretrained_model_name_or_path
        access = {key: kwargs[key] for key in ("token", "local_files_only", "cache_dir") if key in kwargs}
        if revision := resolve_revision(name, kwargs.get("revision"), **access):  # a branch may move later
            kwargs["revision"] = revision
        hub = HubOptions.among(kwargs)
        load = super().from_pretrained  # type: ignore[misc]
        if (config := adapter_config(name, hub)) is None:
            loaded = load(pretrained_model_name_or_path, *args, **kwargs)
        else:
            weights = _merged_weights(cls, name, config, given, hub)
            if name != pretrained_model_name_or_path or kwargs.get("config") is None:  # else the caller's config stands
                overrides = {key: kwargs.pop(key) for key in list(kwargs) if key != "dtype" and key in config.to_dict()}
                config.update(overrides)
                kwargs["config"] = config
            kwargs.setdefault("generation_config", GenerationConfig.from_pretrained(name, **hub))
            kwargs |= {"adapter_kwargs": None, "state_dict": weights}
            loaded = load(None, *args, **kwargs)
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        model.hub_options = hub
        if config is not None:
            model.name_or_path = model.config.name_or_path = str(name)
            vars(model.config).pop("adapter_base", None)
        return loaded


def _merged_weights(kind: Any, name: object, config: TomdsConfig, base: object, hub: HubOptions) -> Any:
    try:
        from peft import PeftModel
    except ImportError as error:
        raise TomdsError(f"{name} is an adapter, which needs the peft package") from error
    adapted = PeftModel.from_pretrained(load_base(kind, config, base), str(name), torch_device="cpu", **hub)
    return adapted.merge_and_unload().state_dict()
