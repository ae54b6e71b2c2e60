"""`push_to_hub`: a model, its tokenizer and its card, saved afresh so that nothing else is uploaded."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CommitInfo
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from tomds.errors import TomdsError
from tomds.saving.model_card import CARD, is_generated, model_card, validation_results
from tomds.saving.uploading import Repository


def save_whole(model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, folder: Path, **options: Any) -> None:
    if any(hasattr(module, "base_layer") for module in model.modules()):
        raise TomdsError("this model holds an adapter; call merge_and_unload() first, or `tomds publish` its folder")
    model.save_pretrained(folder, **options)
    tokenizer.save_pretrained(folder)


def write_card(folder: Path, name: str, source: Path | None = None, tags: Iterable[str] = ()) -> None:
    """Give `folder` a card: the one that a person wrote in the model's `source` folder, or else a new one."""
    try:
        card = (source / CARD).read_text("utf-8") if source and (source / CARD).is_file() else None
        if card is None or is_generated(card):
            card = model_card(folder, name, validation_results(source) if source else None, tags)
    except (ValueError, KeyError) as error:
        raise TomdsError(f"{source} has an unreadable {CARD} or trainer_state.json: {error}") from error
    (folder / CARD).write_text(card, "utf-8")


def push(
    model: PreTrainedModel,
    tokenizer: PreTrainedTokenizerBase,
    repository: Repository,
    source: Path | None = None,
    *,
    tags: str | Iterable[str] | None = None,
    max_shard_size: int | str = "50GB",
    **commit: Any,
) -> CommitInfo:
    tags = [*(model.model_tags or ()), *([tags] if isinstance(tags, str) else tags or ())]
    with TemporaryDirectory(prefix="tomds-") as temporary:
        folder = Path(temporary)
        save_whole(model, tokenizer, folder, max_shard_size=max_shard_size)
        repository.create()
        write_card(folder, repository.id, source, tags)
        return repository.upload(folder, **commit)


def push_to_hub(
    model: PreTrainedModel,
    tokenizer: PreTrainedTokenizerBase,
    repo_id: str,
    *,
    private: bool | None = None,
    token: bool | str | None = None,
    **options: Any,
) -> CommitInfo:
    return push(model, tokenizer, Repository(repo_id, private, token), **options)
