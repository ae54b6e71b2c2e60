"""Turns a name or a function into a system that can be scored."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any
from uuid import uuid4

from tomds.data.examples import Example, TopicLike
from tomds.errors import TomdsError
from tomds.evaluation.baselines import BASELINES, is_baseline, load_baseline, parse_baseline
from tomds.evaluation.predictions import Predictor, System
from tomds.evaluation.topline import Topline
from tomds.result import Result

DEFAULT_MODEL = "tomds"
FLOOR, CEILING = "random", "topline"
REVISION = 1  # raise it when the baselines' output changes, to leave their cached predictions behind

Summarizer = Callable[[list[str], TopicLike, int], str | Result]


def named_system(name: str) -> System:
    """A baseline, `topline`, `tomds` for the default model, or else a model's folder or Hub id."""
    if name == CEILING:
        return System(name, f"{name} {REVISION}", lambda: Topline().predict, sees_references=True)
    if is_baseline(name):
        parse_baseline(name)  # a wrong method is named before any system runs
        return System(name, f"{name} {REVISION}", lambda: load_baseline(name).predict)
    return _model_system(name)


def function_system(name: str, summarize: Summarizer, identity: str | None = None) -> System:
    """Wraps `summarize(documents, topic, max_words)`. Its predictions are reused only if it is given an identity."""
    return System(name, identity or uuid4().hex, lambda: _one_by_one(summarize))


def pipeline_predictor(
    pipeline: Callable[..., Any], options: Callable[[int], dict[str, Any]] | None = None
) -> Predictor:
    """`options(max_words)` gives further keywords for each call of the pipeline."""

    def summarize(documents: list[str], topic: TopicLike, max_words: int) -> Result:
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

    model = None if name == DEFAULT_MODEL else name

    def load() -> Predictor:
        try:
            pipeline = load_pipeline(model)
        except TomdsError as error:
            raise TomdsError(f"{error}\nSystems that are not models: {', '.join([*BASELINES, CEILING])}") from error
        return pipeline_predictor(pipeline)

    return System(name, f"model {model_identity(model)}", load)


def _one_by_one(summarize: Summarizer) -> Predictor:
    def predictor(examples: Sequence[Example], max_words: int) -> list[list[Result]]:
        outputs = (summarize(example.documents, example.topic, max_words) for example in examples)
        return [[{"summary_text": output} if isinstance(output, str) else output] for output in outputs]

    return predictor
