"""Model presets, training recipes and Accelerate configs."""

from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).parent


def preset(name: str) -> dict[str, dict[str, Any]]:
    """A preset's `model`, `tokenizer` and `generation` settings."""
    return yaml.safe_load((FOLDER / "presets" / f"{name}.yaml").read_text(encoding="utf-8"))
