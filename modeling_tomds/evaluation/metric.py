"""ROUGE in the shapes that `evaluate` and Trainer expect."""

from collections.abc import Callable, Sequence
from typing import Any

import datasets
import evaluate
import numpy as np

from tomds.errors import TomdsError
from tomds.evaluation.rouge import rouge
from tomds.text.words import count_words


class Rouge(evaluate.Metric):
    """Works offline. Scores run from 0 to 1, as those of `evaluate.load("rouge")` do."""

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="ROUGE-1, -2, -L, -Lsum and -SU4 F1 with stemming, averaged over each example's references.",
            citation="",
            inputs_description="predictions: texts. references: a text or a list of texts for each prediction.",
            features=[
                datasets.Features({"predictions": text, "references": references})
                for references in (datasets.List(text), text)
            ],
        )

    def _compute(self, predictions: Sequence[str], references: Sequence[str | Sequence[str]]) -> dict[str, float]:
        return rouge(predictions, references)


def make_compute_metrics(
    tokenizer: Any, references: Sequence[str | Sequence[str]] | None = None
) -> Callable[[Any], dict[str, float]]:
    """`compute_metrics` for a Trainer with `predict_with_generate`: ROUGE from 0 to 100, and the mean length.

    `references`, in the order of the evaluation set, replace the labels, which hold one reference and may be cut short.
    """

    def decode(batch: np.ndarray) -> list[str]:
        if np.ndim(batch[0]) != 1:
            raise TomdsError("ROUGE needs generated ids, not logits: set predict_with_generate=True")
        # Trainer pads both predictions and labels with -100.
        return [tokenizer.decode([token for token in ids if token >= 0], skip_special_tokens=True) for ids in batch]

    def compute_metrics(evaluation: Any) -> dict[str, float]:
        predictions, labels = evaluation[0], evaluation[1]
        summaries = decode(predictions[0] if isinstance(predictions, tuple) else predictions)
        scores = rouge(summaries, decode(labels) if references is None else references)
        length = float(np.mean([count_words(summary) for summary in summaries]))
        return {name: 100 * score for name, score in scores.items()} | {"words": length}

    return compute_metrics
