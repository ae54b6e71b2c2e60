"""The default model: BART, warm-started, plus the shipped weights."""

import filecmp
import os
import shutil
import sys
from pathlib import Path

from transformers.dynamic_module_utils import get_relative_import_files

from tomds import modeling_tomds
from tomds.configuration import FOLDER, preset
from tomds.hub.building import BASE_MODEL, warm_start
from tomds.hub.cache import cached_folder, digest
from tomds.hub.deltas import WEIGHTS, apply_delta
from tomds.saving.built_models import DESCRIPTION
from tomds.tokenization_tomds import NOTICE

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
    """A new release with the same weights brings its code and its texts into the cached folder."""
    texts = Path(modeling_tomds.__file__).with_name(NOTICE), Path(__file__).with_name(DESCRIPTION)
    for source in (*code_files(), *texts):
        target = folder / source.name
        if not (target.exists() and filecmp.cmp(source, target)):
            shutil.copyfile(source, f"{target}.{os.getpid()}")
            os.replace(f"{target}.{os.getpid()}", target)
