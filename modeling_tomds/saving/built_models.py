"""Where the default model is kept once it is built, and whether a folder is a copy of it."""

import filecmp
import json
import os
from pathlib import Path

from huggingface_hub import cached_assets_path

from tomds.configuration_tomds import TomdsConfig

DESCRIPTION = "MODEL_CARD.md"  # a built default model's results and training

_INCIDENTAL = ("transformers_version", "is_local", "local_files_only")  # saved with the settings, but not settings


def cache_folder() -> Path:
    return Path(os.environ.get("TOMDS_CACHE") or cached_assets_path("tomds", "models")).absolute()


def default_description(folder: Path) -> str | None:
    """That of the default model, built on this machine, whose very weights and settings `folder` has."""
    for description in cache_folder().glob(f"*/{DESCRIPTION}"):
        built = description.parent
        weights = [file.name for file in built.glob("*.safetensors")]
        same_settings = all(_settings(file) == _settings(folder / file.name) for file in built.glob("*config.json"))
        if weights and same_settings and filecmp.cmpfiles(built, folder, weights, shallow=False)[0] == weights:
            return description.read_text("utf-8")
    return None


def _settings(file: Path) -> dict[str, object]:
    settings = json.loads(file.read_bytes())
    if file.name == "config.json":  # the built one may be older than some of the fields
        settings = TomdsConfig.from_dict(settings).to_dict()
    return {name: value for name, value in settings.items() if name not in _INCIDENTAL}
