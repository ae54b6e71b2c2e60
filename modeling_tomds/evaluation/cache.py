"""Keeps slow results on disk, so that a stopped run resumes."""

import hashlib
import json
import sqlite3
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from tomds.errors import TomdsError


class Cache:
    """JSON values under JSON keys. Several processes may share a folder; without one, nothing outlives the object."""

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        try:
            if folder is not None:
                Path(folder).mkdir(parents=True, exist_ok=True)
            location = ":memory:" if folder is None else Path(folder, "cache.sqlite3")
            self._database = sqlite3.connect(location, timeout=60, isolation_level=None)
            self._database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
        except (OSError, sqlite3.Error) as error:
            raise TomdsError(f"Cannot keep a cache in {folder}: {error}") from error

    def get(self, key: object) -> Any:
        """The value saved under `key`, or None."""
        row = self._database.execute("SELECT value FROM entries WHERE key = ?", [_digest(key)]).fetchone()
        return None if row is None else json.loads(row[0])

    def put(self, key: object, value: object) -> None:
        self._database.execute("INSERT OR REPLACE INTO entries VALUES (?, ?)", [_digest(key), json.dumps(value)])


def code_digest(*patterns: str) -> str:
    """Changes with any of the package's files that match, so that what they made is left behind."""
    root = Path(str(files("tomds")))
    return _digest([file.read_text(encoding="utf-8") for pattern in patterns for file in sorted(root.glob(pattern))])


def _digest(key: object) -> str:
    return hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()
