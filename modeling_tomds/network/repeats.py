"""Repeat blocking that leaves names whole."""

from collections import Counter

import torch
from torch import Tensor
from transformers import LogitsProcessor


class RepeatLimit(LogitsProcessor):
    """A run of `size` tokens may be written once, or as often as the source has it.

    Stock `no_repeat_ngram_size` also stops loops, but garbles a long name the second time that it is needed.
    """

    def __init__(self, size: int, sources: Tensor) -> None:
        self.size = size
        self.allowed = [self._runs(source) for source in sources.tolist()]

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        scores, beams = scores.clone(), len(input_ids) // len(self.allowed)
        for row, written in enumerate(input_ids.tolist()):
            ending, allowed = tuple(written[len(written) - self.size + 1 :]), self.allowed[row // beams]
            spent = [
                run[-1] for run, uses in self._runs(written).items() if run[:-1] == ending and uses >= allowed[run]
            ]
            scores[row, spent] = -torch.inf
        return scores

    def _runs(self, tokens: list[int]) -> Counter[tuple[int, ...]]:
        return Counter(zip(*(tokens[start:] for start in range(self.size)), strict=False))
