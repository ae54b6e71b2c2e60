"""Removing cached default models that this release does not use."""

import re
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from tomds.saving.built_models import cache_folder

_DEFAULT = re.compile(r"default-[0-9a-f]{16}")
_LAST_USED = ".last-used"
_GRACE_SECONDS = 24 * 60 * 60  # another installation may share the cache


def mark_used(folder: Path) -> None:
    with suppress(OSError):  # a read-only cache still serves
        (folder / _LAST_USED).touch()


def evict_defaults(keep: Collection[str]) -> None:
    for folder in cache_folder().glob("default-*"):
        with suppress(OSError):  # such as open files on Windows, or another process that came first
            if _DEFAULT.fullmatch(folder.name) and folder.name not in keep and _is_abandoned(folder):
                folder.rename(folder.with_name(f".{folder.name}.evicted"))  # so that nobody finds half a model
    for folder in cache_folder().glob(".default-*.evicted"):
        shutil.rmtree(folder, ignore_errors=True)


def _is_abandoned(folder: Path) -> bool:
    """A link, or a folder with folders in it, is the user's own doing."""
    if folder.is_symlink() or any(entry.is_dir() for entry in folder.iterdir()):
        return False
    mark = folder / _LAST_USED
    return not mark.exists() or time.time() - mark.stat().st_mtime > _GRACE_SECONDS
