import numpy as np
from scipy.sparse import csr_array

from tomds.evaluation.baselines.extractive import Ranking
from tomds.evaluation.baselines.pagerank import pagerank
from tomds.evaluation.tfidf import term_vectors
from tomds.text.paragraphs import Sentence
from tomds.text.words import words


class TextRank(Ranking):
    """TextRank (Mihalcea and Tarau 2004): PageRank on shared content words over `log |Si| + log |Sj|`."""

    def score(self, sentences: list[Sentence]) -> np.ndarray:
        size = len(sentences)
        terms = term_vectors([sentence.text for sentence in sentences], binary=True, use_idf=False, norm=None)
        # Sentences of one length share a divisor, so votes are summed by length and never pair by pair.
        lengths, group = np.unique([max(len(words(sentence.text)), 2) for sentence in sentences], return_inverse=True)
        weights = (1 / np.add.outer(np.log(lengths), np.log(lengths)))[group]  # (sentences, lengths)
        self_similarity = terms.sum(axis=1) * weights[np.arange(size), group]

        def similarity_times(ranks: np.ndarray) -> np.ndarray:
            votes = (terms.T @ csr_array((ranks, (np.arange(size), group)))).toarray()  # (terms, lengths)
            return (terms @ votes * weights).sum(axis=1) - self_similarity * ranks

        return pagerank(similarity_times, size)
