"""Things that are built once and kept, whole or not at all."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id
from safetensors import SafetensorError

from tomds.errors import TomdsError
from tomds.saving.built_models import cache_folder
from tomds.saving.identity import digest_of, file_digest


def digest(*files: Path) -> str:
    return digest_of(*map(file_digest, files))


def cached_folder(name: str, build: Callable[[Path], object]) -> Path:
    """The cache's folder of that name, filled by `build` if it is not there yet."""
    folder = cache_folder() / name
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                with staged(folder) as staging:
                    build(staging)
    return folder


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A folder to fill, which takes the name `folder` only once it is complete."""
    staging = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(staging, ignore_errors=True)  # left by a run that was killed
    staging.mkdir(parents=True)
    try:
        yield staging
        if folder.is_dir():
            folder.rmdir()
        staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def loading(name: str | os.PathLike[str]) -> Iterator[None]:
    """Turn a failure to find or download a model into one message."""
    try:
        if not Path(name).is_dir():
            validate_repo_id(str(name))
        yield
    except HFValidationError:
        raise TomdsError(f"{name}: no such folder") from None
    except (OSError, SafetensorError) as error:
        cause = str(error).strip().splitlines()[0]
        raise TomdsError(f"cannot load {name}, either as a folder or from the Hugging Face Hub: {cause}") from error
