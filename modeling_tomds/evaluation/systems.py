"""Turns a name or a function into a system that can be scored."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

from tomds.data.examples import Example, TopicLike
from tomds.errors import TomdsError
from tomds.evaluation.baselines import BASELINES, is_baseline, load_baseline, parse_baseline
from tomds.evaluation.cache import code_digest
from tomds.evaluation.predictions import Output, Predictor, System
from tomds.evaluation.ready_made import ready_made_system
from tomds.evaluation.topline import Topline
from tomds.text.documents import Document

DEFAULT_MODEL = "tomds"
FLOOR, CEILING = "random", "topline"
CHECKS = ("wording", "facts", "off")
CHAT_BATCH_SIZE = 6  # decoding is bound by memory, so a batch costs little more than one row

_BASELINE_CODE = code_digest("text/*.py", "evaluation/baselines/*.py", "evaluation/topline/*.py")

Summarizer = Callable[[Sequence[str | Document], TopicLike, int], str | Output]


def named_system(name: str) -> System:
    """A baseline, `topline`, `NAME=FILE.json`, `tomds` for the default model, or else a model's folder or Hub id.

    A model may be followed by its check, as in `tomds:wording`.
    """
    if (label := system_label(name)) != name:
        return ready_made_system(label, Path(name.partition("=")[2]).expanduser())
    if name == CEILING:
        return System(name, f"{name} {_BASELINE_CODE}", lambda: Topline().predict, sees_references=True)
    if is_baseline(name):
        parse_baseline(name)  # a wrong method is named before any system runs
        batch_size = CHAT_BATCH_SIZE if name == "chat" else 1
        return System(name, f"{name} {_BASELINE_CODE}", lambda: load_baseline(name).predict, batch_size)
    return _model_system(name)


def system_label(name: str) -> str:
    """What the tables call it: NAME for `NAME=FILE.json`."""
    label, _, file = name.partition("=")
    return label if label and file.endswith(".json") else name


def function_system(name: str, summarize: Summarizer, identity: str | None = None) -> System:
    """Wraps `summarize(documents, topic, max_words)`. Its predictions are reused only if it is given an identity."""
    return System(name, identity or uuid4().hex, lambda: _one_by_one(summarize))


def pipeline_predictor(
    pipeline: Callable[..., Any], options: Callable[[int], dict[str, Any]] | None = None
) -> Predictor:
    """`options(max_words)` gives further keywords for each call of the pipeline."""

    def summarize(documents: Sequence[str | Document], topic: TopicLike, max_words: int) -> Output:
        keywords = options(max_words) if options else {}
        (result,) = pipeline({"documents": documents, "topic": topic}, max_words=max_words, **keywords)
        return result

    return _one_by_one(summarize)


def check_among(names: Sequence[str], mentioned: Iterable[str]) -> None:
    for name in mentioned:
        if name not in names:
            raise TomdsError(f"{name!r} is not among the systems: {', '.join(names)}")


def _model_system(name: str) -> System:
    from tomds.hub import load_pipeline, model_identity  # brings in PyTorch

    source, _, suffix = name.rpartition(":")
    if source == DEFAULT_MODEL and suffix not in CHECKS:
        raise TomdsError(f"{name}: there is no check {suffix!r}; choose from {', '.join(CHECKS)}")
    source, check = (source, suffix) if source and suffix in CHECKS else (name, None)
    model = None if source == DEFAULT_MODEL else source

    def load() -> Predictor:
        try:
            pipeline = load_pipeline(model, check=check)
        except TomdsError as error:
            raise TomdsError(f"{error}\nSystems that are not models: {', '.join([*BASELINES, CEILING])}") from error
        return pipeline_predictor(pipeline)

    return System(name, f"model {model_identity(model)} {check}", load)


def _one_by_one(summarize: Summarizer) -> Predictor:
    def predictor(examples: Sequence[Example], max_words: int) -> list[list[Output]]:
        outputs = (summarize(example.documents, example.topic, max_words) for example in examples)
        return [[{"summary_text": output} if isinstance(output, str) else output] for output in outputs]

    return predictor
