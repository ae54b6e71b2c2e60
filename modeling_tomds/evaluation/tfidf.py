"""Texts as sparse vectors of their content words."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer

from tomds.text.words import content_words


def term_vectors(texts: Sequence[str], **weighting: object) -> csr_array:
    """One row a text: tf-idf of unit length, unless `weighting` gives `TfidfVectorizer` other settings."""
    terms = [content_words(text) for text in texts]
    if not any(terms):
        return csr_array((len(texts), 1))
    return csr_array(TfidfVectorizer(analyzer=list, **weighting).fit_transform(terms))


def tfidf_centrality(texts: Sequence[str]) -> np.ndarray:
    """Each text's mean cosine to all of them."""
    vectors = term_vectors(texts)
    return vectors @ vectors.sum(axis=0) / len(texts)


def tfidf_relevance(topic: str, texts: Sequence[str]) -> np.ndarray:
    """Each text's cosine to the topic."""
    vectors = term_vectors([topic, *texts])
    return vectors[1:] @ vectors[:1].toarray()[0]
