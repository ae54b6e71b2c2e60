"""Where the default model is kept once it is built, and whether a folder is a copy of it."""

import os
from pathlib import Path

from huggingface_hub import cached_assets_path

from tomds.saving.identity import folder_identity

DESCRIPTION = "MODEL_CARD.md"  # a built default model's results and training


def cache_folder() -> Path:
    return Path(os.environ.get("TOMDS_CACHE") or cached_assets_path("tomds", "models")).absolute()


def default_description(folder: Path) -> str | None:
    """That of the default model, built on this machine, whose very weights and settings `folder` has."""
    for description in cache_folder().glob(f"*/{DESCRIPTION}"):
        if folder_identity(description.parent) == folder_identity(folder):
            return description.read_text("utf-8")
    return None
