"""Runs a sequence classifier over pairs of texts."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from tomds.evaluation.pretrained import load_pretrained

MAX_TOKENS = 512
TOKENS_PER_BATCH = 1024


class PairClassifier:
    def __init__(self, checkpoint: str) -> None:
        self.tokenizer = load_pretrained(AutoTokenizer, checkpoint)
        self.model = load_pretrained(AutoModelForSequenceClassification, checkpoint)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[int, np.ndarray]]:
        """Each pair's index and logits, longest pair first, so that batches need little padding."""
        encoded = [
            self.tokenizer(*pair, truncation=True, max_length=MAX_TOKENS, split_special_tokens=True) for pair in pairs
        ]
        order = sorted(range(len(pairs)), key=lambda index: -len(encoded[index]["input_ids"]))
        while order:
            size = TOKENS_PER_BATCH // len(encoded[order[0]]["input_ids"])
            indices, order = order[:size], order[size:]
            batch = self.tokenizer.pad([encoded[index] for index in indices], return_tensors="pt")
            with torch.inference_mode():
                logits = self.model(**batch.to(self.model.device)).logits
            yield from zip(indices, logits.float().cpu().numpy(), strict=True)
