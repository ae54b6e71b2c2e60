"""The zip archive that every Office file is."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from tomds.errors import TomdsError

MAX_UNPACKED_BYTES = 1_000_000_000

_STRICT_NAME = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


@contextmanager
def opened(data: bytes, kind: str) -> Iterator[io.BytesIO]:
    """The archive in the dialect that the libraries know. A failure inside the block is blamed on the file."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TomdsError(f"unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000:,} MB, the limit for {kind} files")
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about what saving would lose
            yield _transitional(archive) if _STRICT_NAME.search(archive.read("_rels/.rels")) else io.BytesIO(data)
    except (TomdsError, MemoryError):
        raise
    except Exception as error:  # the libraries raise whatever a missing part or odd value happens to cause
        raise TomdsError(f"is damaged, needs a password, or is not in {kind} format") from error


def _transitional(archive: zipfile.ZipFile) -> io.BytesIO:
    """Strict Open XML has the same elements under other namespaces."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            part = archive.read(name)
            if name.endswith((".xml", ".rels")):
                part = _STRICT_NAME.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
            copy.writestr(name, part)
    return buffer
