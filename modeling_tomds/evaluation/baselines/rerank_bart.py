from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from tomds.evaluation.baselines.abstractive import Abstractive
from tomds.evaluation.baselines.bart import Bart
from tomds.evaluation.baselines.base import passage_text
from tomds.evaluation.baselines.engine import Engine
from tomds.evaluation.cross_encoder import CrossEncoder
from tomds.evaluation.tfidf import tfidf_centrality
from tomds.text.documents import Document
from tomds.text.paragraphs import Paragraph, Sentence, read_paragraphs
from tomds.text.words import count_words

CENTRALITY_WEIGHT = 0.5
SHORT_PARAGRAPH, LONG_PARAGRAPH = 40, 100  # words


class Reranking(Abstractive):
    """Reads the paragraphs that are most relevant to the topic and most central to the cluster."""

    input_tokens = 1000
    cross_encoder: CrossEncoder

    def split(self, documents: Sequence[str | Document]) -> list[Paragraph]:
        return list(even_paragraphs(read_paragraphs(documents)))

    def order(self, paragraphs: list[Paragraph], topic: str) -> list[Paragraph]:
        if not paragraphs:
            return []
        scores = rerank_scores(self.cross_encoder, topic, list(map(passage_text, paragraphs)))
        return [paragraphs[index] for index in np.argsort(-scores, kind="stable")]


class RerankBart(Reranking, Bart):
    """bart-large-cnn on the reranked paragraphs."""

    def __init__(self, engine: Engine | None = None, cross_encoder: CrossEncoder | None = None) -> None:
        super().__init__(engine)
        self.cross_encoder = cross_encoder or CrossEncoder()


def even_paragraphs(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """Joins short paragraphs and cuts long ones: ranking single lines or whole sections would handicap the baseline."""
    for _, document in groupby(paragraphs, lambda paragraph: paragraph.document):
        gathered: list[Sentence] = []
        length = 0
        for paragraph in document:
            for sentence in paragraph.sentences:
                gathered.append(sentence)
                length += count_words(sentence.text)
                if length >= (SHORT_PARAGRAPH if sentence is paragraph.sentences[-1] else LONG_PARAGRAPH):
                    yield Paragraph(tuple(gathered))
                    gathered, length = [], 0
        if gathered:
            yield Paragraph(tuple(gathered))


def rerank_scores(cross_encoder: CrossEncoder, topic: str, texts: list[str]) -> np.ndarray:
    """Without a topic, centrality alone decides."""
    relevance = _z_scores(cross_encoder(topic, texts)) if topic else 0
    return relevance + CENTRALITY_WEIGHT * _z_scores(tfidf_centrality(texts))


def _z_scores(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.mean()) / max(scores.std(), 1e-6)
