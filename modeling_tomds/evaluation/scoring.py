"""Scores systems on the examples of one dataset."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from tqdm.auto import tqdm

from tomds.data.examples import Example
from tomds.errors import TomdsError
from tomds.evaluation.cache import Cache, code_digest
from tomds.evaluation.diagnostics import Scores, diagnose, mean
from tomds.evaluation.judge import Judge
from tomds.evaluation.predictions import Output, Prediction, System, predict
from tomds.evaluation.report import Report, ScoredSummary
from tomds.evaluation.rouge import ROUGE_TYPES, score_summary
from tomds.evaluation.source_index import SourceIndex
from tomds.evaluation.steering import RivalTopics, steering
from tomds.evaluation.systems import check_among, named_system

# Cached scores are dropped when any of these files changes, so that all systems are always measured alike.
_MEASURING_CODE = (f"evaluation/{name}.py" for name in ("scoring", "rouge", "diagnostics", "source_index", "steering"))
_CODE_DIGEST = code_digest(*_MEASURING_CODE, "text/*.py")


def evaluate(
    examples: Sequence[Example],
    systems: Sequence[str | System],
    *,
    max_words: int | None = None,
    cache: Cache | None = None,
    refresh: Collection[str] = (),
    steering_pool: Sequence[Example] | None = None,
    judge: Judge | None = None,
    judge_systems: Collection[str] | None = None,
    judge_limit: int | None = None,
    progress: bool = False,
) -> Report:
    """Runs each system on each example and scores what it wrote.

    Args:
        max_words: A cap on each example's own limit, and the limit of those that have none (default: 120).
        cache: Keeps predictions and their scores. The systems named in `refresh` are run again all the same.
        steering_pool: Where to find other topics on the same sources, if not among `examples`.
        judge: Adds the share of entailed sentences, for `judge_systems` (default: all) on the first `judge_limit`
            examples (default: all).
    """
    resolved = [named_system(system) if isinstance(system, str) else system for system in systems]
    _check(examples, [system.name for system in resolved], [*refresh, *(judge_systems or ())])
    cache, rivals = cache or Cache(), RivalTopics(steering_pool or examples)
    scored: dict[str, list[ScoredSummary]] = {}
    for system in resolved:
        predictions = predict(system, examples, max_words, cache, refresh=system.name in refresh)
        shown = tqdm(predictions, system.name, len(examples), unit="example", disable=not progress)
        rows = scored[system.name] = [
            _score(prediction, example, system, rivals(example), cache)
            for prediction, example in zip(shown, examples, strict=True)
        ]
        if judge and (judge_systems is None or system.name in judge_systems):
            judged = list(zip(rows, examples, strict=True))[:judge_limit]
            for row, example in tqdm(judged, f"judging {system.name}", unit="example", disable=not progress):
                row.verdicts = judge(row.result, _source_index(tuple(example.documents)))
    return Report(list(examples), max_words, scored)


def _check(examples: Sequence[Example], names: list[str], mentioned: list[str]) -> None:
    if not examples or not names:
        raise TomdsError("an evaluation needs at least one example and one system")
    for example in examples:
        if not example.summaries:
            raise TomdsError(f"example {example.id} has no reference summary")
    check_among(names, mentioned)
    for name in names:
        if names.count(name) > 1:
            raise TomdsError(f"the system {name!r} is named twice")


def _score(
    prediction: Prediction, example: Example, system: System, rivals: list[list[str]], cache: Cache
) -> ScoredSummary:
    """Draws are averaged, except that a ceiling takes its best draw for each kind of ROUGE."""
    key = ["scores", _CODE_DIGEST, prediction.results, example.documents, example.summaries, rivals]
    if (draws := cache.get(key)) is None:
        draws = [_measure(result, example, rivals) for result in prediction.results]
        cache.put(key, draws)
    scores = {name: mean(draw[name] for draw in draws) for name in draws[0]}
    if system.sees_references:
        scores |= {kind: max(draw[kind] for draw in draws) for kind in ROUGE_TYPES}
    costs = {"seconds": prediction.seconds, "cpu_seconds": prediction.cpu_seconds}
    return ScoredSummary(prediction.results[0], draws[0], scores | costs, len(draws))


def _measure(result: Output, example: Example, rivals: list[list[str]]) -> Scores:
    text = result["summary_text"]
    return {
        **{kind: 100 * score for kind, score in score_summary(text, example.summaries).items()},
        **diagnose(result, _source_index(tuple(example.documents))),
        "steering": steering(text, example.summaries, rivals),
    }


_source_index = lru_cache(maxsize=1)(SourceIndex)
