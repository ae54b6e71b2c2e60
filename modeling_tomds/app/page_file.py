"""The file that `--html` names."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from tomds.errors import TomdsError


def check_page_path(page: Path, inputs: Iterable[str]) -> None:
    """Called before the work starts, so that none is lost to a mistyped path."""
    folder = page.resolve().parent
    has_place = _is_stream(page) or (folder.is_dir() and os.access(folder, os.W_OK))
    if page.is_dir() or not has_place or (page.exists() and not os.access(page, os.W_OK)):
        raise TomdsError(f"{page}: cannot be written; --html needs a file in a folder that exists and is writable")
    if page.exists() and any(os.path.exists(file) and page.samefile(file) for file in inputs):
        raise TomdsError(f"{page}: is one of the files to summarize; give --html a path outside them")


def write_page(page: Path, html: str) -> None:
    """A write that fails leaves the earlier page whole."""
    data = html.encode(errors="replace")  # a file's name may hold undecodable bytes
    if _is_stream(page):
        page.write_bytes(data)
        return
    target = page.resolve()
    draft = target.with_name(f".tomds-{os.getpid()}.draft")  # hidden, and so never read as a source
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
        draft.replace(target)
    except OSError as error:
        raise TomdsError(f"{page}: cannot be written: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(page: Path) -> bool:
    """Such as a pipe, which is written to and must not be replaced."""
    return page.exists() and not page.is_file()
