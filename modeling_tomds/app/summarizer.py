"""The options that choose a summarizer, and one interface over the pipeline and the baselines."""

import argparse
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from tomds.app.options import add_max_words_argument
from tomds.errors import TomdsError
from tomds.evaluation.baselines import BASELINES, is_baseline, load_baseline
from tomds.result import Result

if TYPE_CHECKING:
    from tomds.text.documents import Document

Documents = Sequence["str | Document"]
Analysis = dict[str, Any]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Summarizer:
    """Each function takes `(documents, topic, max_words)`. Baselines have only the first."""

    together: Callable[[Documents, Any, int], Result]
    by_document: Callable[[Documents, Any, int], Result] | None = None
    analyze: Callable[[Documents, Any, int], Analysis] | None = None

    def summarize(self, documents: Documents, topic: Any, max_words: int, by_document: bool = False) -> Result:
        if not (summarize := self.by_document if by_document else self.together):
            raise TomdsError("a baseline gives no answer for each document")
        return summarize(documents, topic, max_words)

    def analysis_of(self, result: Result, documents: Documents, topic: Any, max_words: int) -> Analysis | None:
        """The passages that were read for one summary of all the documents, if there are any to show."""
        if self.analyze and result["status"] == "ok" and "documents" not in result:
            return self.analyze(documents, topic, max_words)
        return None


def add_summarizer_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("summarizer")
    add_max_words_argument(group)
    group.add_argument("--by-document", action="store_true", help="give a short answer from each document")
    group.add_argument(
        "--check",
        choices=("wording", "facts", "off"),
        help="wording quotes the sources, and is the fastest; facts writes sentences and checks them against the "
        "sources; off writes them unchecked (default: the model's)",
    )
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


def check_summarizer_arguments(args: argparse.Namespace) -> None:
    for option, is_given in (("--by-document", args.by_document), ("--check", args.check)):
        if is_given and is_baseline(args.model):
            raise TomdsError(f"{option} needs a TOMDS model, and {args.model} is a baseline")


def load_summarizer(model: str | None, precision: str, device: str | None, check: str | None = None) -> Summarizer:
    if model is not None and is_baseline(model):
        return Summarizer(load_baseline(model))

    logger.info("Loading %s", model or "the default model")
    from tomds.configuration import preset
    from tomds.hub import load_pipeline

    if device:
        _check_device(device)
    if model is None:  # known before loading, so that quoting needs no BART
        check = check or preset("default")["model"]["support_check"]
    pipe = load_pipeline(model, precision=precision, device=device, check=check)
    checking = {"check": check} if check else {}

    def summarize(documents: Documents, topic: Any, max_words: int, **options: bool) -> Result:
        [result] = pipe({"documents": documents, "topic": topic}, max_words=max_words, **checking, **options)
        return result

    return Summarizer(summarize, partial(summarize, by_document=True), pipe.analyze)


def _check_device(device: str) -> None:
    import torch

    try:
        torch.empty(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:  # each backend reports its absence in its own way
        raise TomdsError(f"--device {device} cannot be used: {str(error).splitlines()[0]}") from error
