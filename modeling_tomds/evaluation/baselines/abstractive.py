"""What the baselines that have a model write share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from tomds.data.examples import Example
from tomds.evaluation.baselines.base import Baseline, baseline_result, passage_text, uncited
from tomds.result import Result
from tomds.text.documents import Document
from tomds.text.paragraphs import Paragraph, read_paragraphs
from tomds.text.sentences import split_sentences
from tomds.text.topic import Topic


class Brief(NamedTuple):
    """What the model is given for one cluster."""

    passages: list[str]
    topic: str


class Abstractive(Baseline):
    """Gives a model the first paragraphs, in `order`. It cites nothing."""

    input_tokens = 1024
    tokenizer: Any  # counts `input_tokens`

    @abstractmethod
    def write(self, briefs: Sequence[Brief], max_words: int) -> list[str]:
        """A summary for each of one or more briefs."""

    def split(self, documents: Sequence[str | Document]) -> list[Paragraph]:
        return read_paragraphs(documents)

    def order(self, paragraphs: list[Paragraph], topic: str) -> list[Paragraph]:
        return paragraphs

    def read(self, paragraphs: list[Paragraph]) -> list[Paragraph]:
        """The paragraphs that the input reaches."""
        room = self.input_tokens
        for count, paragraph in enumerate(paragraphs, 1):
            room -= len(self.tokenizer.tokenize(f" {passage_text(paragraph)}", split_special_tokens=True))
            if room <= 0:
                return paragraphs[:count]
        return paragraphs

    def prepare(self, example: Example) -> tuple[list[Paragraph], list[Paragraph], Brief]:
        """All paragraphs, those that are read, and the brief made of them."""
        paragraphs, topic = self.split(example.documents), Topic.parse(example.topic).text
        reading = self.read(self.order(paragraphs, topic))
        return paragraphs, reading, Brief(list(map(passage_text, reading)), topic)

    def predict(self, examples: Sequence[Example], max_words: int) -> list[list[Result]]:
        prepared = list(map(self.prepare, examples))
        briefs = [brief for _, reading, brief in prepared if reading]
        texts = iter(self.write(briefs, max_words) if briefs else ())
        return [
            [baseline_result(example, paragraphs, reading, uncited(split_sentences(next(texts) if reading else "")))]
            for example, (paragraphs, reading, _) in zip(examples, prepared, strict=True)
        ]
