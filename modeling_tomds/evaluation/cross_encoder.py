"""Relevance to a topic by an off-the-shelf passage ranker."""

from collections.abc import Sequence

import numpy as np

from tomds.evaluation.pair_classifier import PairClassifier
from tomds.evaluation.pretrained import CROSS_ENCODER


class CrossEncoder:
    def __init__(self, checkpoint: str = CROSS_ENCODER) -> None:
        self.classifier = PairClassifier(checkpoint)

    def __call__(self, topic: str, texts: Sequence[str]) -> np.ndarray:
        """One logit a text; higher is more relevant."""
        scores = np.zeros(len(texts))
        for index, logits in self.classifier.logits([(topic, text) for text in texts]):
            scores[index] = logits[0]
        return scores
