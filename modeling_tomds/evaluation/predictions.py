"""Runs a system over examples, saving each prediction as it comes."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

from tomds.data.examples import Example
from tomds.evaluation.cache import Cache
from tomds.limits import check_max_words
from tomds.result import Result

Predictor = Callable[[Sequence[Example], int], list[list[Result]]]
"""Maps examples and `max_words` to each example's results: one, or several draws whose scores are averaged.

Scoring needs a result's `summary_text`, and uses its `sentences` if they are there.
"""


@dataclass(frozen=True)
class System:
    """Something that writes summaries. It is loaded only if the cache lacks one of them."""

    name: str
    identity: str  # must change whenever the summaries would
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
    results: list[Result]
    seconds: float
    cpu_seconds: float


def predict(
    system: System, examples: Sequence[Example], max_words: int, cache: Cache, refresh: bool = False
) -> Iterator[Prediction]:
    """One prediction an example, in order. `refresh` overwrites those already saved."""
    check_max_words(max_words)
    for start in range(0, len(examples), system.batch_size):
        batch = examples[start : start + system.batch_size]
        missing = [example for example in batch if refresh or cache.get(system.key(example, max_words)) is None]
        if missing:
            for example, prediction in zip(missing, _run(system.predictor, missing, max_words), strict=True):
                cache.put(system.key(example, max_words), asdict(prediction))
        yield from (Prediction(**cache.get(system.key(example, max_words))) for example in batch)


def _run(predictor: Predictor, examples: Sequence[Example], max_words: int) -> list[Prediction]:
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    outputs = predictor(examples, max_words)
    count = sum(map(len, outputs))
    seconds, cpu_seconds = (time.perf_counter() - wall_start) / count, (time.process_time() - cpu_start) / count
    return [Prediction(results, seconds, cpu_seconds) for results in outputs]
