"""Simple summarizers to compare a model with. Nothing heavy is imported until one is loaded."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tomds.errors import TomdsError

if TYPE_CHECKING:
    from tomds.evaluation.baselines.base import Baseline
    from tomds.evaluation.baselines.engine import Engine

_METHODS = {
    "lead": "lead.Lead",
    "coverage": "round_robin.RoundRobin",
    "lexrank": "lexrank.LexRank",
    "textrank": "textrank.TextRank",
    "centroid": "centroid.Centroid",
}
_WITH_BART = {
    "bart": "bart.Bart",
    "rerank-bart": "rerank_bart.RerankBart",
    "representative": "representative.Representative",
    "extract-abstract": "two_stage.ExtractAbstract",
    "abstract-abstract": "two_stage.AbstractAbstract",
    "abstract-extract": "two_stage.AbstractExtract",
}
_CLASSES = {"random": "random_order.RandomOrder", **_METHODS, **_WITH_BART, "chat": "chat.Chat"}
# These take an extractive method, as in `extract-abstract:centroid`.
_DEFAULT_METHODS = {
    "representative": "lexrank",
    "extract-abstract": "lexrank",
    "abstract-abstract": "lead",
    "abstract-extract": "lexrank",
}
BASELINES, BART_BASELINES, ADAPTATIONS = tuple(_CLASSES), tuple(_WITH_BART), tuple(_DEFAULT_METHODS)


def is_baseline(name: str | None, among: tuple[str, ...] = BASELINES) -> bool:
    """Whether the name is a baseline's, with or without a method after it."""
    return name is not None and name.partition(":")[0] in among


def parse_baseline(name: str) -> tuple[str, str | None]:
    """The baseline and its extractive method, if it takes one."""
    kind, colon, method = name.partition(":")
    if kind not in _CLASSES:
        raise TomdsError(f"There is no baseline {name!r}; choose from {', '.join(BASELINES)}")
    if colon and kind not in ADAPTATIONS:
        raise TomdsError(f"{kind} takes no extractive method; only {', '.join(ADAPTATIONS)} do")
    if colon and method not in _METHODS:
        raise TomdsError(f"{name}: there is no extractive method {method!r}; choose from {', '.join(_METHODS)}")
    return kind, method or _DEFAULT_METHODS.get(kind)


def load_baseline(name: str, engine: "Engine | None" = None) -> "Baseline":
    """A callable from `(documents, topic, max_words)` to a result shaped like the pipeline's.

    `engine` generates for those that use BART; the default is stock Transformers.
    """
    kind, method = parse_baseline(name)
    parts: dict[str, Any] = {"engine": engine} if kind in _WITH_BART else {}
    if method:
        parts["method"] = load_baseline(method)
    module, _, class_name = _CLASSES[kind].partition(".")
    return getattr(import_module(f".{module}", __name__), class_name)(**parts)
