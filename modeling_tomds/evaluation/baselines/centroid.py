import numpy as np

from tomds.evaluation.baselines.extractive import Ranking, positions
from tomds.evaluation.tfidf import term_vectors
from tomds.text.paragraphs import Sentence


class Centroid(Ranking):
    """MEAD (Radev et al. 2000): cosine to the centroid, plus position, plus cosine to the document's first sentence."""

    def score(self, sentences: list[Sentence]) -> np.ndarray:
        vectors = term_vectors([sentence.text for sentence in sentences])
        centrality = vectors @ vectors.sum(axis=0)
        position = positions(sentences)
        documents = np.array([sentence.document for sentence in sentences])
        earliness = 1 - position / np.bincount(documents)[documents]
        first_overlap = (vectors * vectors[np.arange(len(sentences)) - position]).sum(axis=1)
        return centrality / max(centrality.max(), 1e-9) + earliness + first_overlap
