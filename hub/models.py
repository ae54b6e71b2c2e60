"""Loading, exporting and publishing a model that the user names."""

from os import PathLike
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo
from transformers.utils import resolve_revision

from tomds.errors import TomdsError
from tomds.hub.building import Built
from tomds.hub.cache import loading, staged
from tomds.hub.default import default_folder_name, default_model
from tomds.hub.encoders import shipped_file
from tomds.modeling_tomds import TomdsForConditionalGeneration
from tomds.pipeline_tomds import TomdsPipeline
from tomds.remote_code.writing import code_digest
from tomds.runtime.text_model import TextModel
from tomds.saving.identity import digest_of, folder_identity
from tomds.saving.origin import model_type_of, pinned_revision
from tomds.saving.publishing import push, save_whole, write_card
from tomds.saving.uploading import Repository
from tomds.summary.reader import ReaderFiles, shared_reader
from tomds.summary.summarizer import QuotingSummarizer
from tomds.tokenization_tomds import TomdsTokenizer

Name = str | PathLike[str] | None


def load_model(model: Name = None) -> Built:
    """The default model, or that of a folder, an adapter folder or a Hub id. No code from there is run."""
    return _load(model)[:2]


def _load(model: Name) -> tuple[TomdsForConditionalGeneration, TomdsTokenizer, set[str]]:
    name = default_model() if model is None else str(model)
    with loading(name):
        if (found := model_type_of(name)) != "tomds":
            raise TomdsError(
                f"{name} is not a TOMDS model: " + (f"it is {found}" if found else "it has no config.json")
            )
        loaded, report = TomdsForConditionalGeneration.from_pretrained(name, output_loading_info=True)
        return loaded, TomdsTokenizer.from_pretrained(name), report["missing_keys"]


def load_pipeline(
    model: Name = None, *, precision: str = "auto", device: object = None, check: str | None = None
) -> QuotingSummarizer:
    """With `check="wording"`, the default model's summarizer only quotes, and BART is neither loaded nor fetched."""
    if model is None and check == "wording":
        return QuotingSummarizer(shared_reader(ReaderFiles(*map(shipped_file, ReaderFiles._fields)), precision))
    options = {"check": check} if check else {}
    return TomdsPipeline(*load_model(model), precision=precision, device=device, task="summarization", **options)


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
    for file in tokenizer.reader_files:
        TextModel.load(file, "float32")
    return model, tokenizer


def model_identity(model: Name = None) -> str:
    """Changes with the model's weights and settings, or with the code that runs them. No model is built or loaded."""
    if model is None:
        saved = default_folder_name()
    elif Path(model).is_dir():
        saved = folder_identity(Path(model))
    else:
        saved = f"{model}@{getattr(resolve_revision(model, pinned_revision(model)), 'resolved', None)}"
    return digest_of(saved, code_digest())
