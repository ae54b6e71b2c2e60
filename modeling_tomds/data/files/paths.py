"""Finds the files that the command line names, reads them within the limits, and accounts for any left out."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from tomds.data.files.document import FileText
from tomds.data.files.formats import DOCUMENT_SUFFIXES, read_documents
from tomds.data.files.quotes import without_repeated_quotes
from tomds.errors import TomdsError, UnreadableFiles
from tomds.limits import MAX_CHARACTERS

MAX_FILE_BYTES = 250_000_000
STANDARD_INPUT = "standard input"

_HIDDEN_PREFIXES = (".", "~$")  # Word keeps a lock file "~$name.docx" beside an open document
_WEB_ASSET_SUFFIXES = (".css", ".js")  # text, but never prose; a browser saves them beside a page
_OWN_PAGE = re.compile(rb'<meta name="generator" content="tomds\b')
_HEAD_LENGTH = 4096

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sources:
    documents: list[FileText]
    skipped: dict[str, TomdsError]  # file: reason


class File(NamedTuple):
    name: str
    source: Path | IO[bytes]
    in_folder: bool = False  # it was not named itself

    @property
    def is_stray(self) -> bool:
        return self.in_folder and Path(self.name).suffix.lower() not in DOCUMENT_SUFFIXES


def read_paths(
    paths: Sequence[str], *, encoding: str | None = None, column: str | None = None, skip_unreadable: bool = False
) -> Sources:
    """The documents in files, folders and "-"."""
    sources = read_files(list(_find(paths)), encoding=encoding, column=column, skip_unreadable=skip_unreadable)
    if not sources.documents:
        raise TomdsError(f"there are no documents to read in {', '.join(paths)}")
    return sources


def read_files(
    files: Iterable[File], *, encoding: str | None = None, column: str | None = None, skip_unreadable: bool = False
) -> Sources:
    """One error names every file that cannot be read."""
    documents: list[FileText] = []
    skipped, failures, characters = {}, {}, 0
    for file in files:
        try:
            data = _read_bytes(file)
            if file.in_folder and _OWN_PAGE.search(data[:_HEAD_LENGTH]):
                logger.info("Skipped %s: is a page that tomds wrote", file.name)
                continue
            found = read_documents(file.name, data, encoding=encoding, column=column)
        except TomdsError as error:
            if file.is_stray or skip_unreadable:
                logger.warning("Skipped %s: %s", file.name, error)
                skipped[file.name] = error
            else:
                failures[file.name] = error
            continue
        documents += found
        characters += sum(len(document.text) + len(document.title) for document in found)
        if characters > MAX_CHARACTERS:
            raise TomdsError(f"{file.name}: takes the text past {MAX_CHARACTERS:,} characters, the limit for a summary")
    if failures:
        raise UnreadableFiles(failures, others_were_read=bool(documents))
    return Sources(without_repeated_quotes(documents), skipped)


def _find(paths: Sequence[str]) -> Iterator[File]:
    seen: set[Path] = set()
    for name in dict.fromkeys(paths):
        if name == "-":
            yield File(STANDARD_INPUT, sys.stdin.buffer)
        elif not name or not Path(name).exists():
            raise TomdsError(f"{name or repr(name)}: no such file or folder")
        else:
            for path in _walk(Path(name), seen):
                yield File(str(path), path, path != Path(name))


def _walk(path: Path, seen: set[Path]) -> Iterator[Path]:
    """Files in order of name. `seen` keeps links from repeating a file or going round in a circle."""
    real = path.resolve() if path.exists() else path
    if real in seen:
        return
    seen.add(real)
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.iterdir()):
        if not entry.name.startswith(_HIDDEN_PREFIXES):
            yield from _walk(entry, seen)


def _read_bytes(file: File) -> bytes:
    too_large = TomdsError(f"is larger than {MAX_FILE_BYTES // 1_000_000} MB, the limit for a file")
    try:
        if not isinstance(file.source, Path):
            data = file.source.read(MAX_FILE_BYTES + 1)
        elif file.is_stray and (not file.source.is_file() or file.source.suffix.lower() in _WEB_ASSET_SUFFIXES):
            raise TomdsError("is not a document")
        elif file.source.stat().st_size > MAX_FILE_BYTES:
            raise too_large
        else:
            with file.source.open("rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise TomdsError(f"cannot be read: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise too_large
    return data
