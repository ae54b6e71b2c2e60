"""The file that `--html` names."""

import os
from collections.abc import Iterable
from pathlib import Path

from tomds.errors import TomdsError


def check_page_path(page: Path, inputs: Iterable[str]) -> None:
    """Called before the work starts, so that none is lost to a mistyped path."""
    if page.is_dir() or not page.parent.is_dir() or not os.access(page if page.exists() else page.parent, os.W_OK):
        raise TomdsError(f"{page}: cannot be written; --html needs a file in a folder that exists and is writable")
    if page.exists() and any(os.path.exists(file) and page.samefile(file) for file in inputs):
        raise TomdsError(f"{page}: is one of the files to summarize; give --html a path outside them")


def write_page(page: Path, html: str) -> None:
    page.write_text(html, encoding="utf-8", errors="replace")  # a file's name may hold undecodable bytes
