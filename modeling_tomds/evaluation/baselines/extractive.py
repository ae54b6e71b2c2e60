"""What the baselines that copy whole sentences share."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np

from tomds.data.examples import Example
from tomds.evaluation.baselines.base import Baseline, baseline_result
from tomds.result import Result, Source, SummarySentence
from tomds.text.paragraphs import Paragraph, Sentence, read_paragraphs
from tomds.text.words import count_words


class Extractive(Baseline):
    @abstractmethod
    def select(self, sentences: list[Sentence], example: Example, max_words: int) -> list[list[int]]:
        """For each draw, the indices of its sentences."""

    def predict(self, examples: Sequence[Example], max_words: int) -> list[list[Result]]:
        return [self._extract(example, max_words) for example in examples]

    def _extract(self, example: Example, max_words: int) -> list[Result]:
        paragraphs = read_paragraphs(example.documents)
        first_places: dict[str, tuple[Sentence, Paragraph]] = {}
        for paragraph in paragraphs:
            for sentence in paragraph.sentences:
                first_places.setdefault(sentence.attributed, (sentence, paragraph))
        sentences = [sentence for sentence, _ in first_places.values()]
        homes = [paragraph for _, paragraph in first_places.values()]
        return [
            baseline_result(
                example, paragraphs, {homes[i] for i in draw}, [_cited(sentences[i], example) for i in draw]
            )
            for draw in (self.select(sentences, example, max_words) if sentences else [[]])
        ]


class Ranking(Extractive):
    """Takes the best-scoring sentences that fit. It does not look at the topic."""

    @abstractmethod
    def score(self, sentences: list[Sentence]) -> np.ndarray:
        """Higher is better; ties go to the earlier sentence."""

    def select(self, sentences: list[Sentence], example: Example, max_words: int) -> list[list[int]]:
        return [fill(sentences, np.argsort(-self.score(sentences), kind="stable"), max_words)]


def fill(sentences: list[Sentence], order: Iterable[int], max_words: int) -> list[int]:
    """Takes sentences in the given order, passing over those that do not fit, and returns them in source order."""
    chosen, room = [], max_words
    for index in order:
        if (length := count_words(sentences[index].attributed)) <= room:
            chosen.append(index)
            room -= length
    return sorted(chosen)


def positions(sentences: list[Sentence]) -> np.ndarray:
    """Each sentence's index within its document."""
    documents = np.array([sentence.document for sentence in sentences])
    return np.arange(len(sentences)) - np.searchsorted(documents, documents)


def _cited(sentence: Sentence, example: Example) -> SummarySentence:
    document = example.documents[sentence.document]
    source: Source = {
        "document": sentence.document,
        "start": sentence.start,
        "end": sentence.end,
        "id": None if isinstance(document, str) else document.id,
        "context": sentence.context.text,
    }
    return {"text": sentence.attributed, "sources": [source]}
