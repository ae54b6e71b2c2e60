"""The default model: BART, warm-started, plus the shipped weights. Earlier ones are kept for their adapters."""

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tomds.configuration import preset
from tomds.hub.building import warm_start, warm_start_model
from tomds.hub.cache import cached_folder, digest
from tomds.hub.deltas import WEIGHTS, apply_delta
from tomds.hub.eviction import evict_defaults, mark_used
from tomds.remote_code.sources import PACKAGE
from tomds.remote_code.writing import has_current_code, replace_file, save_code
from tomds.saving.built_models import DESCRIPTION
from tomds.saving.identity import digest_of
from tomds.saving.model_card import NOTICE
from tomds.saving.origin import BASE_MODEL, WRITER_BASE, pinned_revision


class Default(NamedTuple):
    bart: str
    delta: Path
    settings: Mapping[str, Any]  # of `TomdsConfig`, as the delta was trained


# By the name that an adapter records of its base. The last row is the default model; never change or drop the others.
DEFAULTS = {
    "tomds-0.1": Default(
        BASE_MODEL,
        WEIGHTS / "summarizer.safetensors",
        {
            "cross_paragraph_layers": 4,
            "fusion_layers": 3,
            "branch_dim": 128,
            "branch_attention_heads": 4,
            "branch_ffn_dim": 256,
        },
    ),
    "tomds-0.2": Default(WRITER_BASE, WEIGHTS / "writer.safetensors", {"cross_paragraph_layers": 4}),
}


def default_model() -> str:
    """A self-contained model folder, built on first use and then cached."""
    folder = cached_folder(default_folder_name(), _build)
    _refresh(folder)
    mark_used(folder)
    evict_defaults(keep=[folder.name, *map(_folder_name, list(DEFAULTS.values())[:-1])])
    return str(folder)


def default_name() -> str:
    return list(DEFAULTS)[-1]


def default_folder_name() -> str:
    """Changes whenever the weights or their settings do."""
    deltas = [default.delta for default in DEFAULTS.values()]
    reader = sorted(file for file in WEIGHTS.iterdir() if file not in deltas)
    return _folder_name(DEFAULTS[default_name()], preset("default"), digest(*reader))


def named_default(name: str) -> str | None:
    """The folder of the default model that an adapter names, if this release has it."""
    if name.startswith("default-"):  # 0.1.0 recorded the name of its cached folder
        name = "tomds-0.1"
    if name == default_name():
        return default_model()
    if (default := DEFAULTS.get(name)) is None:
        return None
    folder = cached_folder(_folder_name(default), partial(_build_earlier, default))
    mark_used(folder)
    return str(folder)


def _folder_name(default: Default, *more: object) -> str:
    start = pinned_revision(default.bart), preset("warm-start")
    return f"default-{digest_of(start, digest(default.delta), default.settings, more)}"


def _build(folder: Path) -> None:
    default, settings = DEFAULTS[default_name()], preset("default")
    print(f"Building the default model from {default.bart}; this downloads 1.2 GB once.", file=sys.stderr)
    model, tokenizer = warm_start(default.bart, settings["tokenizer"], **{**default.settings, **settings["model"]})
    apply_delta(model, default.delta)
    model.generation_config.update(**settings["generation"])
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def _build_earlier(default: Default, folder: Path) -> None:
    """The weights alone: an adapter has its own tokenizer and settings."""
    print(f"Building the earlier default model that this adapter was trained on, from {default.bart}.", file=sys.stderr)
    model = warm_start_model(default.bart, **default.settings)
    apply_delta(model, default.delta)
    model.save_pretrained(folder)


def _refresh(folder: Path) -> None:
    """A new release with the same weights brings its code and its texts into the cached folder."""
    if not has_current_code(folder):
        save_code(folder)
    for text in (PACKAGE / NOTICE, Path(__file__).with_name(DESCRIPTION)):
        replace_file(folder / text.name, text.read_bytes())
