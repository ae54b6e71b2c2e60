"""Simple summarizers to compare a model with. Nothing heavy is imported until one is loaded."""

from importlib import import_module
from typing import TYPE_CHECKING

from tomds.errors import TomdsError

if TYPE_CHECKING:
    from .base import Baseline

_CLASSES = {
    "random": "random_order.RandomOrder",
    "lead": "lead.Lead",
    "coverage": "coverage.Coverage",
    "lexrank": "lexrank.LexRank",
    "textrank": "textrank.TextRank",
    "centroid": "centroid.Centroid",
    "bart": "bart.Bart",
    "rerank-bart": "rerank_bart.RerankBart",
}
BASELINES = tuple(_CLASSES)


def load_baseline(name: str) -> "Baseline":
    """A callable from `(documents, topic, max_words)` to a result shaped like the pipeline's."""
    if name not in _CLASSES:
        raise TomdsError(f"There is no baseline {name!r}; choose from {', '.join(BASELINES)}")
    module, _, class_name = _CLASSES[name].partition(".")
    return getattr(import_module(f".{module}", __name__), class_name)()
