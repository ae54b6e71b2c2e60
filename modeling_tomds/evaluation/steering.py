"""Whether the topic changes what a summary says."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from tomds.data.examples import Example
from tomds.evaluation.rouge import rouge_n
from tomds.text.topic import Topic


class RivalTopics:
    """Finds the references of the other topics that are asked of the same sources."""

    def __init__(self, pool: Iterable[Example]) -> None:
        self._references: dict[frozenset[str], dict[Topic, list[str]]] = defaultdict(lambda: defaultdict(list))
        for example in pool:
            self._references[frozenset(example.texts)][Topic.parse(example.topic)] += example.summaries

    def __call__(self, example: Example) -> list[list[str]]:
        topic, by_topic = Topic.parse(example.topic), self._references[frozenset(example.texts)]
        return [references for other, references in by_topic.items() if other != topic and references]


def steering(summary: str, references: Sequence[str], rivals: Sequence[Sequence[str]]) -> float | None:
    """The percentage of rival topics whose references are further away by ROUGE-1 than its own. A tie is half."""
    if not rivals:
        return None
    own, *others = (rouge_n(summary, texts, 1) for texts in (references, *rivals))
    return 100 * fmean(0.5 if own == other else own > other for other in others)
