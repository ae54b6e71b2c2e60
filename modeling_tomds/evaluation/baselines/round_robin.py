import numpy as np

from tomds.evaluation.baselines.extractive import Ranking, positions
from tomds.text.paragraphs import Sentence


class RoundRobin(Ranking):
    """The first sentence of each document, then the second of each, and so on."""

    def score(self, sentences: list[Sentence]) -> np.ndarray:
        return -positions(sentences)
