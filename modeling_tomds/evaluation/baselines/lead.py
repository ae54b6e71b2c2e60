import numpy as np

from tomds.evaluation.baselines.extractive import Ranking
from tomds.text.paragraphs import Sentence


class Lead(Ranking):
    """The first sentences of the first document, then those of the next."""

    def score(self, sentences: list[Sentence]) -> np.ndarray:
        return -np.arange(len(sentences))
