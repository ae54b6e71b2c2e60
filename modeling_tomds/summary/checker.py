"""The checker: a small entailment model, tuned on the writer's mistakes and on sources that agree or conflict."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn

from tomds.runtime.deberta import DebertaTextModel
from tomds.text.facts import Facts

CONTRADICTS, ENTAILS, NEITHER = range(3)  # the pretrained model's order

_CONTEXT_WORDS = 40
_OVERLAPS = 5
_SURE_OF_CONFLICT, _SURE_OF_AGREEMENT = 0.8, 0.9


class Verdict(NamedTuple):
    """Probabilities."""

    contradicts: float
    entails: float
    neither: float

    def conflicts(self, first: str, second: str, are_close: bool = True) -> bool:
        """Statements that are close in meaning, each with a figure of its own, need less to be in conflict."""
        ours, theirs = Facts.of(first).numbers, Facts.of(second).numbers
        return self.contradicts > (0.5 if are_close and ours - theirs and theirs - ours else _SURE_OF_CONFLICT)

    @property
    def agrees(self) -> bool:
        return self.entails > _SURE_OF_AGREEMENT


def framed(statements: Iterable[tuple[str, str]]) -> str:
    """Each `(context, text)` as the checker reads it. A context is given once."""
    parts, latest = [], ""
    for context, text in statements:
        if context and context != latest:
            parts.append(f"[{' '.join(context.split()[-_CONTEXT_WORDS:])}]")
        parts.append(text)
        latest = context
    return " ".join(parts)


def overlaps(ids: Tensor, separator: int) -> Tensor:
    """For each token of a pair: its side, and whether the other side has it, alone or with either of its neighbours.

    An edit goes wrong where it cuts, joins or adds, and this shows the checker those places.
    """
    separators = ids == separator
    is_second = separators.cumsum(1) > separators
    same = (ids[:, :, None] == ids[:, None]) & (is_second[:, :, None] != is_second[:, None])
    with_last, with_next = ((same & same.roll((step, step), (1, 2))).any(2) for step in (1, -1))
    return _OVERLAPS * is_second + same.any(2) * (1 + with_last + 2 * with_next)


class Checker(DebertaTextModel):
    """It has a head for each of two questions about a pair of texts."""

    def __init__(self, encoder_config: dict[str, Any], vocabulary: str) -> None:
        super().__init__(encoder_config, vocabulary)
        self.overlap = nn.Embedding.from_pretrained(torch.zeros(2 * _OVERLAPS, self.width), freeze=False)
        self.pooler = nn.Sequential(nn.Linear(self.width, self.width), nn.GELU())
        self.support_head = nn.Linear(self.width, 3)
        self.comparison_head = nn.Linear(self.width, 3)

    def forward(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        states = self.token_states([self.tokenizer.encode(*pair).ids for pair in pairs])
        return self.pooler(torch.stack([tokens[0] for tokens in states]))

    def encode_batch(self, ids: Tensor, mask: Tensor) -> Tensor:
        words = self.encoder.get_input_embeddings()(ids)
        marks = self.overlap(overlaps(ids, cast(int, self.tokenizer.token_to_id("[SEP]"))))
        return self.encoder(inputs_embeds=words + marks, attention_mask=mask.long()).last_hidden_state

    @torch.no_grad()
    def support(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each `(evidence, sentence)`, the probability that the sentence is true to the evidence."""
        return self.support_head(self(pairs)).softmax(1)[:, ENTAILS].tolist() if pairs else []

    @torch.no_grad()
    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """Whether the second of two source sentences makes the first one's point, or conflicts with it."""
        return [Verdict(*row) for row in self.comparison_head(self(pairs)).softmax(1).tolist()]
