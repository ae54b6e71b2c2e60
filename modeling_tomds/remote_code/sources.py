"""Which of this package's files a module needs, and which other libraries."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from transformers.dynamic_module_utils import get_imports

PACKAGE = Path(__file__).parents[1]

_OWN_IMPORT = re.compile(r"^ *from tomds\b([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def sources_of(*modules: str) -> dict[str, str]:
    """The text of these modules, such as "text.words", and of all that they import, by path in the package."""
    found: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        stem = module.replace(".", "/")
        path = f"{stem}/__init__.py" if (PACKAGE / stem).is_dir() else f"{stem}.py"
        if module and path not in found and (PACKAGE / path).is_file():
            found[path] = (PACKAGE / path).read_text(encoding="utf-8")
            waiting.append(module.rpartition(".")[0])
            for source, names in _OWN_IMPORT.findall(found[path]):
                submodules = (f"{source}.{name}" for name in re.findall(r"\b[a-z]\w*", names))
                waiting += [name.lstrip(".") for name in (source, *submodules)]
    return dict(sorted(found.items()))


def requirements_of(paths: Iterable[str]) -> list[str]:
    """The libraries that these files import, with setup.py's floors. An import under `try` is optional."""
    imported = {name for path in paths for name in get_imports(PACKAGE / path)} - {"tomds", *sys.stdlib_module_names}
    providers = metadata.packages_distributions()
    floors = {
        canonicalize_name(requirement.name): "".join(str(s) for s in requirement.specifier if s.operator == ">=")
        for requirement in map(Requirement, metadata.requires("tomds") or ())
    }
    libraries = {canonicalize_name(providers.get(name, [name])[0]) for name in imported}
    return [library + floors.get(library, "") for library in sorted(libraries)]
