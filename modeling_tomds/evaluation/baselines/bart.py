from collections.abc import Sequence

from tomds.data.examples import Example
from tomds.evaluation.baselines.base import Baseline, build_result
from tomds.evaluation.baselines.engine import Engine, TransformersEngine
from tomds.result import Result
from tomds.text.documents import Document
from tomds.text.paragraphs import Paragraph, read_paragraphs
from tomds.text.sentences import split_sentences
from tomds.text.topic import Topic

# Bounds on tokens written per word allowed, so that BART is not beaten on length alone.
SHORTEST, LONGEST = 0.92, 1.25


def token_bounds(max_words: int) -> tuple[int, int]:
    longest = min(round(LONGEST * max_words), Engine.longest_output)
    return min(round(SHORTEST * max_words), longest), longest


class Bart(Baseline):
    """bart-large-cnn (Lewis et al. 2020) on the start of the cluster. It cites nothing."""

    input_tokens = 1024

    def __init__(self, engine: Engine | None = None) -> None:
        self.engine = engine or TransformersEngine()

    def split(self, documents: Sequence[str | Document]) -> list[Paragraph]:
        return read_paragraphs(documents)

    def order(self, paragraphs: list[Paragraph], topic: str) -> list[Paragraph]:
        return paragraphs

    def predict(self, examples: Sequence[Example], max_words: int) -> list[list[Result]]:
        clusters = [self.split(example.documents) for example in examples]
        readings = [
            self.read(self.order(paragraphs, Topic.parse(example.topic).text))
            for example, paragraphs in zip(examples, clusters, strict=True)
        ]
        texts = iter(self._write([reading for reading in readings if reading], max_words))
        results = []
        for example, paragraphs, reading in zip(examples, clusters, readings, strict=True):
            sentences = [{"text": text, "sources": []} for text in split_sentences(next(texts) if reading else "")]
            results.append([build_result(example, paragraphs, reading, sentences)])
        return results

    def read(self, paragraphs: list[Paragraph]) -> list[Paragraph]:
        """The paragraphs that the input reaches."""
        room = self.input_tokens
        for count, paragraph in enumerate(paragraphs, 1):
            room -= len(self.engine.tokenizer.tokenize(f" {paragraph.text}", split_special_tokens=True))
            if room <= 0:
                return paragraphs[:count]
        return paragraphs

    def _write(self, readings: list[list[Paragraph]], max_words: int) -> list[str]:
        if not readings:
            return []
        texts = [" ".join(paragraph.text for paragraph in reading) for reading in readings]
        inputs = self.engine.encode(texts, self.input_tokens)
        return self.engine.decode(self.engine.generate(inputs, *token_bounds(max_words)))
