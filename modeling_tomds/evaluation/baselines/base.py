"""The interface that all baselines share."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from tomds.data.examples import Example, TopicLike
from tomds.limits import check_max_words
from tomds.result import Result
from tomds.text.documents import check_documents
from tomds.text.paragraphs import Paragraph


class Baseline(ABC):
    def __call__(self, documents: str | Sequence[str], topic: TopicLike = None, max_words: int = 120) -> Result:
        check_max_words(max_words)
        return self.predict([Example("", topic, [each.text for each in check_documents(documents)])], max_words)[0][0]

    @abstractmethod
    def predict(self, examples: Sequence[Example], max_words: int) -> list[list[Result]]:
        """Each example's results: one, or several draws."""


def build_result(
    example: Example, paragraphs: Sequence[Paragraph], used: Iterable[Paragraph], sentences: list[dict[str, Any]]
) -> Result:
    found_counts = Counter(paragraph.document for paragraph in paragraphs)
    used_counts = Counter(paragraph.document for paragraph in used)
    return {
        "summary_text": " ".join(sentence["text"] for sentence in sentences),
        "status": "ok" if sentences else "limit_too_small" if paragraphs else "no_text",
        "sentences": sentences,
        "coverage": [{"paragraphs": found_counts[i], "used": used_counts[i]} for i in range(len(example.documents))],
    }
