"""What all baselines share: their interface, what they read, and their result."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence

from tomds.data.examples import Example, TopicLike
from tomds.limits import check_max_words
from tomds.result import DocumentCoverage, Result, SummarySentence, build_result
from tomds.text.documents import check_documents
from tomds.text.paragraphs import Paragraph


class Baseline(ABC):
    def __call__(self, documents: object, topic: TopicLike = None, max_words: int = 120) -> Result:
        check_max_words(max_words)
        return self.predict([Example("", topic, check_documents(documents))], max_words)[0][0]

    @abstractmethod
    def predict(self, examples: Sequence[Example], max_words: int) -> list[list[Result]]:
        """Each example's results: one, or several draws."""


def passage_text(paragraph: Paragraph) -> str:
    """Its sentences, with the speaker's name wherever a turn starts."""
    speakers = ["", *(sentence.context.speaker for sentence in paragraph.sentences)]
    return " ".join(
        sentence.text if sentence.context.speaker == before else sentence.attributed
        for sentence, before in zip(paragraph.sentences, speakers, strict=False)
    )


def baseline_result(
    example: Example, paragraphs: Sequence[Paragraph], used: Iterable[Paragraph], sentences: Sequence[SummarySentence]
) -> Result:
    found_counts = Counter(paragraph.document for paragraph in paragraphs)
    used_counts = Counter(paragraph.document for paragraph in used)
    coverage = [
        DocumentCoverage(paragraphs=found_counts[index], used=used_counts[index])
        for index in range(len(example.documents))
    ]
    return build_result("ok" if paragraphs else "no_text", sentences, coverage)


def uncited(texts: Iterable[str]) -> list[SummarySentence]:
    return [{"text": text, "sources": []} for text in texts]
