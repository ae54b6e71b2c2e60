"""Keys under which prepared data is cached. They change with the data, the settings and the code."""

import hashlib
from pathlib import Path

from tomds.remote_code.sources import sources_of


def cache_key(module: str, *settings: object) -> str:
    """For what `module`, with every part of this package that it imports, makes under these settings."""
    return hashlib.sha256(repr((sources_of(module.removeprefix("tomds.")), settings)).encode()).hexdigest()[:32]


def file_stamp(name: str | Path) -> object:
    """Cheaper than a digest, for files of many gigabytes. A name that is no file stands for itself."""
    path = Path(name)
    if path.is_dir():
        return [file_stamp(file) for file in sorted(path.rglob("*")) if file.is_file()]
    return (str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else str(name)
