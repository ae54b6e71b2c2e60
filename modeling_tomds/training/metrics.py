"""What evaluation reports beside the loss."""

from collections.abc import Callable
from typing import Any

from datasets import Dataset

from tomds.evaluation.diagnostics import diagnose, mean
from tomds.evaluation.metric import make_compute_metrics
from tomds.evaluation.source_index import SourceIndex
from tomds.tokenization_tomds import TomdsTokenizer


def rouge_and_novelty(tokenizer: TomdsTokenizer, prepared: Dataset) -> Callable[[Any], dict[str, float]]:
    """ROUGE against the prepared references, and the percentage of content words that the model's input lacks."""
    rouge = make_compute_metrics(tokenizer, list(prepared["references"]))

    def text(ids: Any) -> str:
        return tokenizer.decode([token for token in ids if token >= 0], skip_special_tokens=True)

    def sources(read: Any) -> SourceIndex:
        return SourceIndex(list(map(text, read if tokenizer.sentence_task else [read])))

    def compute_metrics(evaluation: Any) -> dict[str, float]:
        # Several processes fill their last batches with repeats.
        predictions = evaluation.predictions[: len(prepared)]
        novel = mean(
            diagnose({"summary_text": text(written)}, sources(read))["novel"]
            for written, read in zip(predictions, prepared["input_ids"], strict=True)
        )
        return {**rouge((predictions, None)), "novel": novel or 0.0}

    return compute_metrics
