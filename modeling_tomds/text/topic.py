"""The topic, in any of the forms that callers give it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real

from tomds.errors import TomdsError
from tomds.limits import MAX_TOPIC_WORDS
from tomds.text.paragraphs import clean
from tomds.text.words import count_words


@dataclass(frozen=True)
class Topic:
    """Keywords, heaviest first, with weights that sum to one (Eq. 31). A phrase or a question is one keyword."""

    keywords: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()

    @classmethod
    def parse(cls, topic: object) -> "Topic":
        """Accepts None, a phrase, a list of keywords or `{keyword: weight}`."""
        if isinstance(topic, cls):
            return topic
        weights: dict[str, float] = {}
        for keyword, weight in _weighted(topic):
            if not isinstance(keyword, str):
                raise TomdsError(f"topic keywords must be strings, not {type(keyword).__name__}")
            if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
                raise TomdsError(f"the weight of topic keyword {keyword!r} must be a number of 0 or more")
            if weight and (keyword := clean(keyword)):
                weights[keyword] = weights.get(keyword, 0) + float(weight)
        text = " ".join(weights)
        if (length := max(count_words(text), len(text) // 20)) > MAX_TOPIC_WORDS:
            raise TomdsError(f"the topic is {length:,} words long; the limit is {MAX_TOPIC_WORDS}")
        keywords = sorted(weights, key=lambda keyword: (-weights[keyword], keyword))
        return cls(tuple(keywords), tuple(weights[keyword] / sum(weights.values()) for keyword in keywords))

    @property
    def text(self) -> str:
        return ", ".join(self.keywords)

    def __bool__(self) -> bool:
        return bool(self.keywords)


def _weighted(topic: object) -> Iterable[tuple[object, object]]:
    if topic is None:
        return []
    if isinstance(topic, str):
        return [(topic, 1)]
    if isinstance(topic, Mapping):
        # Arrow gives every row the keys of all rows, with None for those that it lacks.
        return [(keyword, weight) for keyword, weight in topic.items() if weight is not None]
    if isinstance(topic, list | tuple | set):
        return [(keyword, 1) for keyword in topic]
    raise TomdsError(f"topic must be a string, a list of keywords or {{keyword: weight}}, not {type(topic).__name__}")
