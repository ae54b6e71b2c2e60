"""Reads lists and dicts from a file that `torch.save` wrote, without running anything in it."""

import pickle
import zipfile
from pathlib import Path
from typing import NoReturn

import torch

from tomds.errors import TomdsError

_HEADERS = 3  # a magic number, a version and the platform, each a pickle of its own


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it asks for {module}.{name}")


def load_plain(path: Path) -> object:
    try:
        if zipfile.is_zipfile(path):
            return torch.load(path, weights_only=True)
        # HierSumm's files predate the zip layout, and torch 2.16 has no safe way to read those.
        with path.open("rb") as file:
            return [_PlainUnpickler(file).load() for _ in range(_HEADERS + 1)][-1]
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, ValueError) as error:
        raise TomdsError(f"{path} is not a .pt file of plain lists and dicts, and no other kind is loaded") from error
