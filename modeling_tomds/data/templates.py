"""Fills in the HTML pages. Every value is escaped, so users' text stays text."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

_ENVIRONMENT = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def render_template(package: str, name: str, /, **values: Any) -> str:
    return _ENVIRONMENT.from_string(files(package).joinpath(name).read_text(encoding="utf-8")).render(**values)
