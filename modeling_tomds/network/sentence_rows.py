"""Summaries that are written a sentence at a time: inputs are [batch, sentences, ...], and outputs are whole."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

IGNORED_LABEL = -100


class SentenceRows:
    """Each sentence is a row of its own inside the model, so all are encoded and decoded side by side."""

    def __init__(self, attention_mask: Tensor, end_token: int) -> None:
        self.present, self.end_token = attention_mask.bool().any(-1), end_token
        self.row_of = (self.present.flatten().cumsum(0) - 1).view_as(self.present)

    def rows(self, inputs: dict[str, Tensor | None]) -> dict[str, Any]:
        return {name: value[self.present] for name, value in inputs.items() if value is not None}

    def split(self, labels: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """From each summary's sentences in a row, each with its end token, to a row each; and the way back."""
        ends, is_label = labels == self.end_token, labels != IGNORED_LABEL
        sentences = (ends.cumsum(1) - ends.long()).clamp(max=self.present.shape[1] - 1)
        steps = torch.arange(labels.shape[1], device=labels.device)
        starts = ((steps + 1) * ends).cummax(1).values.roll(1, 1) * (steps > 0)
        places = self.row_of.gather(1, sentences), (steps - starts) * is_label
        rows = labels.new_full((int(self.present.sum()), int(places[1].max()) + 1), IGNORED_LABEL)
        rows[places[0][is_label], places[1][is_label]] = labels[is_label]
        return rows, places

    def join(self, sequences: Tensor, marks: Tensor, space: Tensor, padding: int) -> Tensor:
        """Each summary's sentences as one sequence, with a `space` between them in the place of their `marks`."""
        variants = sequences.unflatten(0, (int(self.present.sum()), -1)).split(self.present.sum(1).tolist())
        summaries = []
        for sentences in (each for summary in variants for each in summary.transpose(0, 1)):
            parts = [part for ids in sentences for part in (space, ids[~torch.isin(ids, marks)])]
            summaries.append(torch.cat([sentences[0, :1], *parts[1:], space.new_tensor([self.end_token])]))
        return pad_sequence(summaries, batch_first=True, padding_value=padding)
