"""Runs a system over examples, saving each prediction as it comes."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from tomds.data.examples import Example
from tomds.evaluation.cache import Cache
from tomds.limits import check_max_words

DEFAULT_MAX_WORDS = 120

Output = Mapping[str, Any]
"""A result, or part of one: scoring needs its `summary_text`, and uses its `sentences` if they are there."""

Predictor = Callable[[Sequence[Example], int], Sequence[Sequence[Output]]]
"""Maps examples and `max_words` to each example's results: one, or several draws whose scores are averaged."""


@dataclass(frozen=True)
class System:
    """Something that writes summaries. It is loaded only if the cache lacks one of them."""

    name: str
    identity: str | None  # must change whenever the summaries would; None if they are only looked up
    load: Callable[[], Predictor]
    batch_size: int = 1
    sees_references: bool = False

    @cached_property
    def predictor(self) -> Predictor:
        return self.load()

    def key(self, example: Example, max_words: int) -> list[object]:
        references = example.summaries if self.sees_references else None
        return ["prediction", self.identity, example.documents, example.topic, references, max_words]


@dataclass(frozen=True)
class Prediction:
    results: Sequence[Output]
    seconds: float | None = None
    cpu_seconds: float | None = None


def word_limit(example: Example, max_words: int | None) -> int:
    """Both the row's limit and the caller's are ceilings, so the lower holds."""
    return min(filter(None, (example.max_words, max_words)), default=DEFAULT_MAX_WORDS)


def predict(
    system: System, examples: Sequence[Example], max_words: int | None, cache: Cache, refresh: bool = False
) -> Iterator[Prediction]:
    """One prediction an example, in order. `refresh` overwrites those already saved."""
    if max_words is not None:
        check_max_words(max_words)
    jobs = [(example, word_limit(example, max_words)) for example in examples]
    if system.identity is None:
        yield from (Prediction(system.predictor([example], limit)[0]) for example, limit in jobs)
        return
    for start in range(0, len(jobs), system.batch_size):
        batch = jobs[start : start + system.batch_size]
        missing: dict[int, list[Example]] = defaultdict(list)
        for example, limit in batch:
            if refresh or cache.get(system.key(example, limit)) is None:
                missing[limit].append(example)
        for limit, group in missing.items():
            for example, prediction in zip(group, _run(system.predictor, group, limit), strict=True):
                cache.put(system.key(example, limit), asdict(prediction))
        yield from (Prediction(**cache.get(system.key(*job))) for job in batch)


def _run(predictor: Predictor, examples: Sequence[Example], max_words: int) -> list[Prediction]:
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    outputs = predictor(examples, max_words)
    count = sum(map(len, outputs))
    seconds, cpu_seconds = (time.perf_counter() - wall_start) / count, (time.process_time() - cpu_start) / count
    return [Prediction(results, seconds, cpu_seconds) for results in outputs]
