"""What makes two saved models the same one: their weights and their settings, wherever and whenever they were saved."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path

from tomds.configuration_tomds import TomdsConfig

# Saved with the settings, but not settings.
_INCIDENTAL = ("transformers_version", "is_local", "local_files_only", "auto_map", "custom_pipelines")


def folder_identity(folder: Path) -> str:
    contents = {file.name: file_digest(file) for file in (*folder.glob("*.safetensors"), *folder.glob("*model*.bin"))}
    settings = {file.name: _settings(file) for file in folder.glob("*config.json")}
    return digest_of(contents, settings)


def digest_of(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:16]


def file_digest(file: Path) -> str:
    status = file.stat()
    return _file_digest(file.resolve(), (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=64)
def _file_digest(file: Path, version: tuple[int, ...]) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _settings(file: Path) -> object:
    try:
        settings = json.loads(file.read_bytes())
    except ValueError:  # loading the model will say what is wrong
        return file_digest(file)
    if settings.get("model_type") == "tomds":  # it may be older than some of the fields
        settings = TomdsConfig.from_dict(settings).to_dict()
    return {name: value for name, value in settings.items() if name not in _INCIDENTAL}
