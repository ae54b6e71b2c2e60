"""Baselines that summarize each document by itself, and then summarize those summaries."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from tomds.data.examples import Example
from tomds.evaluation.baselines.bart import Bart, token_bounds
from tomds.evaluation.baselines.base import Baseline, baseline_result, passage_text, uncited
from tomds.evaluation.baselines.engine import Engine
from tomds.evaluation.baselines.extractive import Ranking
from tomds.result import Result
from tomds.text.paragraphs import Paragraph, read_paragraphs
from tomds.text.sentences import is_finished, split_sentences
from tomds.text.words import count_words

BART_WORDS = 700  # about what its 1,024 tokens hold
POOL_RATIO = 3  # words in all the documents' summaries, for each word of the final one
SMALLEST_SHARE = 30  # words: a document's summary has room for a sentence
DOCUMENTS_PER_BATCH = 10


class TwoStage(Baseline):
    """The final summary cites nothing, since it is made from text that is not the caller's."""

    largest_pool: ClassVar[float] = BART_WORDS

    def __init__(self, method: Ranking, engine: Engine | None = None) -> None:
        self.method, self.bart = method, Bart(engine)

    @abstractmethod
    def summarize_each(self, documents: list[str], words: int) -> list[str]:
        """A summary of at most about `words` for each document."""

    def merge(self, pools: list[Example], max_words: int) -> list[list[Result]]:
        return self.bart.predict(pools, max_words)

    def predict(self, examples: Sequence[Example], max_words: int) -> list[list[Result]]:
        clusters = [read_paragraphs(example.documents) for example in examples]
        pools = [self._pool(*pair, max_words) for pair in zip(examples, clusters, strict=True)]
        results = []
        for example, paragraphs, (merged,) in zip(examples, clusters, self.merge(pools, max_words), strict=True):
            used = [paragraph for paragraph in paragraphs if merged["coverage"][paragraph.document]["used"]]
            sentences = uncited(sentence["text"] for sentence in merged["sentences"])
            results.append([baseline_result(example, paragraphs, used, sentences)])
        return results

    def extract(self, document: str, words: int) -> str:
        return document if count_words(document) <= words else self.method(document, None, words)["summary_text"]

    def abstract(self, documents: list[str], words: int) -> list[str]:
        """Greedy and in batches, as a cluster can hold dozens. A document that is short enough stays as it is."""
        engine, summaries = self.bart.engine, list(documents)
        _, longest = token_bounds(words)
        pending = [index for index, document in enumerate(documents) if count_words(document) > words]
        pending.sort(key=lambda index: len(documents[index]))  # less padding
        for start in range(0, len(pending), DOCUMENTS_PER_BATCH):
            batch = pending[start : start + DOCUMENTS_PER_BATCH]
            inputs = engine.encode([" ".join(documents[index].split()) for index in batch], self.bart.input_tokens)
            written = engine.decode(engine.generate(inputs, longest // 2, longest, beams=1))
            for index, text in zip(batch, written, strict=True):
                summaries[index] = " ".join(filter(is_finished, split_sentences(text))) or text
        return summaries

    def _pool(self, example: Example, paragraphs: list[Paragraph], max_words: int) -> Example:
        """The example, with each document's summary in its place."""
        texts: list[list[str]] = [[] for _ in example.documents]
        for paragraph in paragraphs:
            texts[paragraph.document].append(passage_text(paragraph))
        share = min(POOL_RATIO * max_words, self.largest_pool) / max(sum(map(bool, texts)), 1)
        documents = ["\n\n".join(parts) for parts in texts]
        return replace(example, documents=self.summarize_each(documents, max(int(share), SMALLEST_SHARE)))


class ExtractAbstract(TwoStage):
    """Single-ex. + Merge + Single-ab.: BART on an extract of each document."""

    def summarize_each(self, documents: list[str], words: int) -> list[str]:
        # Where no sentence is short enough, the document is still heard.
        return [self.extract(text, words) or " ".join(text.split()[:words]) for text in documents]


class AbstractAbstract(TwoStage):
    """Single-ab. + Merge + Single-ab.: BART on BART's summaries. `method` cuts down documents too long for BART."""

    def summarize_each(self, documents: list[str], words: int) -> list[str]:
        return self.abstract([self.extract(text, BART_WORDS) for text in documents], words)


class AbstractExtract(TwoStage):
    """Single-ab. + Multi-ex.: an extract of BART's summaries."""

    largest_pool = float("inf")

    def summarize_each(self, documents: list[str], words: int) -> list[str]:
        return self.abstract(documents, words)

    def merge(self, pools: list[Example], max_words: int) -> list[list[Result]]:
        return self.method.predict(pools, max_words)
