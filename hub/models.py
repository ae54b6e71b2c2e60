"""Loading, exporting and publishing a model that the user names."""

import hashlib
from os import PathLike
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo

from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.hub.building import Built
from tomds.hub.cache import loading, staged
from tomds.hub.default import code_files, default_model, default_name
from tomds.modeling_tomds import TomdsForConditionalGeneration
from tomds.pipeline_tomds import TomdsPipeline
from tomds.saving.publishing import push, save_whole, write_card
from tomds.saving.uploading import Repository
from tomds.tokenization_tomds import TomdsTokenizer

Name = str | PathLike[str] | None


def load_model(model: Name = None) -> Built:
    """The default model, or that of a folder, an adapter folder or a Hub id. No code from there is run."""
    return _load(model)[:2]


def _load(model: Name) -> tuple[TomdsForConditionalGeneration, TomdsTokenizer, set[str]]:
    name = default_model() if model is None else str(model)
    with loading(name):
        if (found := TomdsConfig.get_config_dict(name)[0].get("model_type")) != "tomds":
            raise TomdsError(
                f"{name} is not a TOMDS model: " + (f"it is {found}" if found else "it has no config.json")
            )
        loaded, report = TomdsForConditionalGeneration.from_pretrained(name, output_loading_info=True)
        return loaded, TomdsTokenizer.from_pretrained(name), report["missing_keys"]


def load_pipeline(model: Name = None, *, precision: str = "auto", device: object = None) -> TomdsPipeline:
    return TomdsPipeline(*load_model(model), precision=precision, device=device, task="summarization")


def export(folder: str | PathLike[str], model: Name = None) -> None:
    """Write a folder that works without this package. An interrupted export leaves nothing behind."""
    target = Path(folder).resolve()
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise TomdsError(f"{folder} already exists; name a new or empty folder")
    with staged(target) as staging:
        save_whole(*_load_whole(model), staging)
        write_card(staging, "path/to/this/folder", None if model is None else Path(model))


def publish(
    folder: str | PathLike[str],
    repo_id: str,
    *,
    private: bool | None = None,
    token: bool | str | None = None,
    **options: Any,
) -> CommitInfo:
    """Upload a model folder, or an adapter folder merged into its base. `options` are those of `push_to_hub`."""
    if not Path(folder).is_dir():
        raise TomdsError(f"{folder}: no such folder; `tomds export FOLDER` writes the default model to one")
    repository = Repository(repo_id, private, token)
    return push(*_load_whole(folder), repository, Path(folder), **options)


def _load_whole(name: Name) -> Built:
    """Saving would make a damaged model look sound: Transformers fills in missing weights at random."""
    model, tokenizer, missing = _load(name)
    if missing:
        raise TomdsError(f"{name} lacks {len(missing)} of its weights, such as {min(missing)}")
    tokenizer.read(["A damaged ranker or parser fails here."])
    return model, tokenizer


def model_identity(model: Name = None) -> str:
    """A cheap fingerprint that changes with the model's files, or with the code that runs them."""
    marks: list[object] = [default_name() if model is None else str(model)]
    if model is not None and Path(model).is_dir():
        marks += [(file.name, file.stat().st_mtime_ns) for file in sorted(Path(model).iterdir())]
    marks += [file.read_bytes() for file in code_files()]
    return hashlib.sha256(repr(marks).encode()).hexdigest()[:16]
