"""The options that choose a summarizer, and one interface over the pipeline and the baselines."""

import argparse
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tomds.app.options import add_max_words_argument
from tomds.errors import TomdsError
from tomds.evaluation.baselines import BASELINES, is_baseline, load_baseline
from tomds.result import Result

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Summarizer:
    """Both functions take `(documents, topic, max_words)`. Baselines have no discourse analysis."""

    summarize: Callable[[list[str], Any, int], Result]
    analyze: Callable[[list[str], Any, int], Result] | None = None

    def analysis_of(self, result: Result, documents: list[str], topic: Any, max_words: int) -> Result | None:
        """The paragraphs that were read for `result`, if there are any to show."""
        return self.analyze(documents, topic, max_words) if self.analyze and result["status"] == "ok" else None


def add_summarizer_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("summarizer")
    add_max_words_argument(group)
    group.add_argument(
        "--model",
        help=f"a model folder, an adapter folder, a Hub id, or one of the baselines {', '.join(BASELINES)} "
        "(default: the default model)",
    )
    group.add_argument(
        "--precision",
        choices=("auto", "float32"),
        default="auto",
        help="auto is the fastest arithmetic that the device has (default: auto)",
    )
    group.add_argument("--device", help="such as cpu or cuda:0 (default: a GPU if there is one)")


def load_summarizer(model: str | None, precision: str, device: str | None) -> Summarizer:
    if model is not None and is_baseline(model):
        return Summarizer(load_baseline(model))

    logger.info("Loading %s", model or "the default model")
    from tomds.hub import load_pipeline

    if device:
        _check_device(device)
    pipe = load_pipeline(model, precision=precision, device=device)

    def summarize(documents: list[str], topic: Any, max_words: int) -> Result:
        [result] = pipe({"documents": documents, "topic": topic}, max_words=max_words)
        return result

    return Summarizer(summarize, pipe.analyze)


def _check_device(device: str) -> None:
    import torch

    try:
        torch.empty(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:  # each backend reports its absence in its own way
        raise TomdsError(f"--device {device} cannot be used: {str(error).splitlines()[0]}") from error
