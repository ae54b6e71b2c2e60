import numpy as np

from tomds.paragraphs import Sentence

from .extractive import Ranking, positions


class Coverage(Ranking):
    """The first sentence of each document, then the second of each, and so on."""

    def score(self, sentences: list[Sentence]) -> np.ndarray:
        return -positions(sentences)
