"""Keys under which prepared data is cached. They change with the data, the settings and the code."""

import hashlib
import re
from importlib.util import find_spec, resolve_name
from pathlib import Path

_OWN_IMPORT = re.compile(r"^from (tomds\.[\w.]+|\.[\w.]+) import", re.MULTILINE)


def cache_key(module: str, *settings: object) -> str:
    """For what `module`, with every part of this package that it imports, makes under these settings."""
    return hashlib.sha256(repr((sorted(_sources(module, {}).items()), settings)).encode()).hexdigest()[:32]


def file_stamp(name: str | Path) -> object:
    """Cheaper than a digest, for files of many gigabytes. A name that is no file stands for itself."""
    path = Path(name)
    if path.is_dir():
        return [file_stamp(file) for file in sorted(path.rglob("*")) if file.is_file()]
    return (str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else str(name)


def _sources(module: str, found: dict[str, str]) -> dict[str, str]:
    spec = find_spec(module)
    if module not in found and spec and spec.origin:
        found[module] = Path(spec.origin).read_text(encoding="utf-8")
        for name in _OWN_IMPORT.findall(found[module]):
            _sources(resolve_name(name, spec.parent), found)
    return found
