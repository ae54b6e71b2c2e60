"""TOMDS for `trust_remote_code=True`: the package's modules, word for word, and the importer that runs them.

Transformers fetches remote code one flat file at a time, and a failure between two files breaks its module cache.
So the tomds package saves its modules as one file: a copy of its remote_code/loader.py, with the two tables filled in.
"""

import re
import sys
from importlib import import_module, metadata
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_loader

from packaging.requirements import Requirement

REQUIREMENTS: list[str] = []
SOURCES: dict[str, str] = {}  # by path in the package


class Importer(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    """Imports `SOURCES` as submodules of this file, apart from any tomds that is installed."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return spec_from_loader(fullname, self) if self._path(fullname) else None

    def get_filename(self, fullname: str) -> str:
        return f"{__file__}/{self._path(fullname)}"

    def get_data(self, path: str) -> bytes:
        name = path.removeprefix(f"{__file__}/")
        root = "." * (name.count("/") + 1)
        return re.sub(r"(?m)^( *from )tomds\b\.?", rf"\1{root}", SOURCES[name]).encode()

    @staticmethod
    def _path(module: str) -> str | None:
        if not module.startswith(f"{__name__}."):
            return None
        stem = module.removeprefix(f"{__name__}.").replace(".", "/")
        return next((path for path in (f"{stem}.py", f"{stem}/__init__.py") if path in SOURCES), None)


def check_requirements() -> None:
    unmet = {}
    for requirement in map(Requirement, REQUIREMENTS):
        try:
            if not requirement.specifier.contains(version := metadata.version(requirement.name), prereleases=True):
                unmet[str(requirement)] = f"{requirement.name} is {version}"
        except metadata.PackageNotFoundError:
            unmet[str(requirement)] = f"{requirement.name} is not installed"
    if unmet:
        wanted = " ".join(f'"{requirement}"' for requirement in unmet)
        raise ImportError(f"this TOMDS model cannot run: {', '.join(unmet.values())}. Run: pip install {wanted}")


if SOURCES:
    check_requirements()
    __path__: list[str] = []  # makes this module a package
    sys.meta_path.append(Importer())
    TomdsConfig = import_module(".configuration_tomds", __name__).TomdsConfig
    TomdsTokenizer = import_module(".tokenization_tomds", __name__).TomdsTokenizer
    TomdsForConditionalGeneration = import_module(".modeling_tomds", __name__).TomdsForConditionalGeneration
    TomdsPipeline = import_module(".pipeline_tomds", __name__).TomdsPipeline
