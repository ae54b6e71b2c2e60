import numpy as np

from tomds.paragraphs import Sentence

from .extractive import Ranking


class Lead(Ranking):
    """The first sentences of the first document, then those of the next."""

    def score(self, sentences: list[Sentence]) -> np.ndarray:
        return -np.arange(len(sentences))
