"""Scores systems on the examples of one dataset."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files
from statistics import fmean

from tqdm.auto import tqdm

from tomds.data.examples import Example
from tomds.errors import TomdsError
from tomds.evaluation.cache import Cache
from tomds.evaluation.diagnostics import Scores, diagnose, mean
from tomds.evaluation.judge import Judge
from tomds.evaluation.predictions import Prediction, System, predict
from tomds.evaluation.report import Report, Scored
from tomds.evaluation.rouge import score_summary
from tomds.evaluation.source_index import SourceIndex
from tomds.evaluation.steering import RivalTopics, steering
from tomds.evaluation.systems import check_among, named_system
from tomds.limits import check_max_words

# Cached scores are dropped when any of these files changes, so that all systems are always measured alike.
_MEASURING_CODE = [
    *(f"evaluation/{name}.py" for name in ("scoring", "rouge", "diagnostics", "source_index", "steering")),
    *(f"text/{name}.py" for name in ("words", "sentences", "paragraphs", "lines", "furniture", "facts")),
]
_CODE_DIGEST = sha256(b"".join(files("tomds").joinpath(path).read_bytes() for path in _MEASURING_CODE)).hexdigest()


def evaluate(
    examples: Sequence[Example],
    systems: Sequence[str | System],
    *,
    max_words: int = 120,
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
        cache: Keeps predictions and their scores. The systems named in `refresh` are run again all the same.
        steering_pool: Where to find other topics on the same sources, if not among `examples`.
        judge: Adds the share of entailed sentences, for `judge_systems` (default: all) on the first `judge_limit`
            examples (default: all).
    """
    check_max_words(max_words)
    resolved = [named_system(system) if isinstance(system, str) else system for system in systems]
    _check(examples, [system.name for system in resolved], [*refresh, *(judge_systems or ())])
    cache, rivals = cache or Cache(), RivalTopics(steering_pool or examples)
    scored: dict[str, list[Scored]] = {}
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
                row.verdicts = judge(row.result, _source_index(tuple(example.texts)))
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


def _score(prediction: Prediction, example: Example, system: System, rivals: list[list[str]], cache: Cache) -> Scored:
    best_draw = system.sees_references
    key = ["scores", _CODE_DIGEST, prediction.results, example.documents, example.summaries, rivals, best_draw]
    if (scores := cache.get(key)) is None:
        scores = _measure(prediction, example, rivals, best_draw)
        cache.put(key, scores)
    costs = {"seconds": prediction.seconds, "cpu_seconds": prediction.cpu_seconds}
    return Scored(prediction.results[0], scores | costs)


def _measure(prediction: Prediction, example: Example, rivals: list[list[str]], best_draw: bool) -> Scores:
    """Draws are averaged, except that a ceiling takes its best draw for each kind of ROUGE."""
    rouges = [score_summary(result["summary_text"], example.summaries) for result in prediction.results]
    source = _source_index(tuple(example.texts))
    diagnoses = [
        diagnose(result, source) | {"steering": steering(result["summary_text"], example.summaries, rivals)}
        for result in prediction.results
    ]
    scores: Scores = {}
    for name in rouges[0]:
        draws = [draw[name] for draw in rouges]
        scores[name] = 100 * (max(draws) if best_draw else fmean(draws))
    return scores | {name: mean(draw[name] for draw in diagnoses) for name in diagnoses[0]}


_source_index = lru_cache(maxsize=1)(SourceIndex)
