"""The default model: BART, warm-started, plus the shipped weights."""

import filecmp
import json
import os
import shutil
import sys
from pathlib import Path

from transformers.dynamic_module_utils import get_relative_import_files

from tomds import modeling_tomds
from tomds.configuration import FOLDER, preset
from tomds.configuration_tomds import TomdsConfig
from tomds.tokenization_tomds import NOTICE

from .building import BASE_MODEL, warm_start
from .cache import cache_path, cached_folder, digest
from .deltas import WEIGHTS, apply_delta

DESCRIPTION = Path(__file__).with_name("MODEL_CARD.md")

_INCIDENTAL = ("transformers_version", "is_local", "local_files_only")  # saved with the settings, but not settings
_SHIPPED = ("summarizer.safetensors", "ranker.safetensors", "parser.safetensors", "glosses.json")


def default_model() -> str:
    """A self-contained model folder, built on first use and then cached."""
    folder = cached_folder(default_name(), _build)
    _refresh_code(folder)
    return str(folder)


def default_name() -> str:
    """Changes whenever the weights or their settings do."""
    presets = [FOLDER / "presets" / f"{name}.yaml" for name in ("warm-start", "default")]
    return f"default-{digest(*presets, *map(WEIGHTS.joinpath, _SHIPPED))}"


def is_default(folder: Path) -> bool:
    """Whether `folder` has exactly the weights and settings of the default model, if that has been built here."""
    default = cache_path(default_name())
    weights = [file.name for file in default.glob("*.safetensors")]
    return (
        bool(weights)
        and all(_settings(file) == _settings(folder / file.name) for file in default.glob("*config.json"))
        and filecmp.cmpfiles(default, folder, weights, shallow=False)[0] == weights
    )


def _settings(file: Path) -> dict[str, object]:
    settings = json.loads(file.read_bytes())
    if file.name == "config.json":  # the cached one may be older than some of the fields
        settings = TomdsConfig.from_dict(settings).to_dict()
    return {name: value for name, value in settings.items() if name not in _INCIDENTAL}


def code_files() -> list[Path]:
    """The flat files that a saved folder carries."""
    return sorted(map(Path, {modeling_tomds.__file__, *get_relative_import_files(modeling_tomds.__file__)}))


def _build(folder: Path) -> None:
    print(f"Building the default model from {BASE_MODEL}; this downloads 1.8 GB once.", file=sys.stderr)
    settings = preset("default")
    model, tokenizer = warm_start(BASE_MODEL, settings["tokenizer"], **settings["model"])
    apply_delta(model, WEIGHTS / "summarizer.safetensors")
    model.generation_config.update(**settings["generation"])
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def _refresh_code(folder: Path) -> None:
    """A new release with the same weights brings its code and its notice into the cached folder."""
    for source in (*code_files(), Path(modeling_tomds.__file__).with_name(NOTICE)):
        target = folder / source.name
        if not (target.exists() and filecmp.cmp(source, target)):
            shutil.copyfile(source, f"{target}.{os.getpid()}")
            os.replace(f"{target}.{os.getpid()}", target)
