"""The generation step of the BART baselines."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from tomds.evaluation.pretrained import BART, load_pretrained

BEAMS = 4


class Engine(ABC):
    longest_output = 1020  # the position table ends at 1,024

    def __init__(self, checkpoint: str = BART) -> None:
        self.tokenizer = load_pretrained(AutoTokenizer, checkpoint)

    def encode(self, texts: list[str], max_tokens: int) -> list[list[int]]:
        """The first `max_tokens` tokens of each text."""
        return self.tokenizer(texts, truncation=True, max_length=max_tokens, split_special_tokens=True)["input_ids"]

    def decode(self, outputs: Sequence[list[int]]) -> list[str]:
        return [self.tokenizer.decode(ids, skip_special_tokens=True).strip() for ids in outputs]

    @abstractmethod
    def generate(
        self, inputs: Sequence[list[int]], min_tokens: int, max_tokens: int, beams: int = BEAMS
    ) -> list[list[int]]:
        """The ids written for each input. Neither they nor the bounds include the start and end marks."""


class TransformersEngine(Engine):
    """Stock `generate()`, with the checkpoint's own length penalty and repeat blocking."""

    def __init__(self, checkpoint: str = BART) -> None:
        super().__init__(checkpoint)
        self.model = load_pretrained(AutoModelForSeq2SeqLM, checkpoint)

    @torch.inference_mode()
    def generate(
        self, inputs: Sequence[list[int]], min_tokens: int, max_tokens: int, beams: int = BEAMS
    ) -> list[list[int]]:
        batch = self.tokenizer.pad({"input_ids": list(inputs)}, return_tensors="pt").to(self.model.device)
        # An output opens with `</s><s>` and closes with `</s>`.
        outputs = self.model.generate(**batch, num_beams=beams, min_length=min_tokens + 2, max_length=max_tokens + 3)
        marks = set(self.tokenizer.all_special_ids)
        return [[token for token in output if token not in marks] for output in outputs.tolist()]
