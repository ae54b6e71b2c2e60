import numpy as np

from tomds.evaluation.baselines.extractive import Ranking
from tomds.evaluation.baselines.pagerank import pagerank
from tomds.evaluation.tfidf import term_vectors
from tomds.text.paragraphs import Sentence


class LexRank(Ranking):
    """Continuous LexRank (Erkan and Radev 2004): PageRank on the tf-idf cosines between sentences."""

    def score(self, sentences: list[Sentence]) -> np.ndarray:
        vectors = term_vectors([sentence.text for sentence in sentences])
        transposed, self_similarity = vectors.T, vectors.power(2).sum(axis=1)
        return pagerank(lambda ranks: vectors @ (transposed @ ranks) - self_similarity * ranks, len(sentences))
