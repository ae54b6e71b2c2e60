"""Moves between a row of tokens and its paragraphs, sentences or documents."""

from copy import copy
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import one_hot


class ParagraphLayout:
    """Local attention runs on the blocks, so that its cost grows with the paragraphs' length and not the input's."""

    def __init__(self, paragraph_ids: Tensor, attention_mask: Tensor, paragraphs: int = 0) -> None:
        batch, length = paragraph_ids.shape
        self.ids = paragraph_ids * attention_mask
        members = one_hot(self.ids, max(paragraphs, int(self.ids.max()) + 1)) * attention_mask[..., None]
        sizes = members.sum(1)  # [batch, paragraphs]
        longest = max(int(sizes.max()), 1)
        self.present = sizes > 0
        self.positions = ((members.cumsum(1) - 1) * members).sum(-1)  # [batch, tokens], within the paragraph
        # An empty paragraph keeps one visible slot, so that no softmax runs over nothing.
        self.mask = torch.arange(longest, device=sizes.device) < sizes.clamp(min=1).view(-1, 1)
        first_block = torch.arange(batch, device=sizes.device)[:, None] * sizes.shape[1]
        self.slots = (first_block + self.ids) * longest + self.positions
        self.tokens = self.slots.new_zeros(self.mask.shape)
        self.tokens.view(-1)[self.slots[attention_mask]] = attention_mask.flatten().nonzero()[:, 0]

    def to(self, device: torch.device | str | int, non_blocking: bool = False) -> Self:
        """Under a `device_map`, Accelerate calls this for a layer on another device."""
        moved = copy(self)
        vars(moved).update({name: tensor.to(device, non_blocking=non_blocking) for name, tensor in vars(self).items()})
        return moved

    def to_blocks(self, tokens: Tensor) -> Tensor:
        """[batch, tokens, ...] to [batch * paragraphs, longest, ...]"""
        return tokens.flatten(0, 1).index_select(0, self.tokens.flatten()).unflatten(0, self.tokens.shape)

    def to_tokens(self, blocks: Tensor) -> Tensor:
        return blocks.flatten(0, 1).index_select(0, self.slots.flatten()).unflatten(0, self.slots.shape)

    def relations(self, edu_ids: Tensor, edu_heads: Tensor) -> Tensor:
        """Eq. 14, in blocks: whether an arc joins the EDUs of two tokens. -1 means no EDU, or no head."""
        heads = edu_heads.gather(1, edu_ids.clamp(min=0)).masked_fill(edu_ids < 0, -1)
        edus, heads = self.to_blocks(edu_ids), self.to_blocks(heads)
        depends = (heads[:, :, None] == edus[:, None, :]) & (heads[:, :, None] >= 0)
        return depends | depends.mT


class TokenGroups:
    """The tokens of each sentence, or of each document. An id of -1 is in no group."""

    def __init__(self, ids: Tensor, attention_mask: Tensor) -> None:
        self.ids = ids.masked_fill(~attention_mask, -1)
        groups = torch.arange(max(int(self.ids.max()), 0) + 1, device=ids.device)
        self.members = self.ids[..., None] == groups  # [batch, tokens, groups]
        self.present = self.members.any(1)

    def mean(self, tokens: Tensor) -> Tensor:
        """[batch, tokens, width] to [batch, groups, width]; an empty group's mean is zero."""
        return (self.members / self.members.sum(1, keepdim=True).clamp(min=1)).to(tokens.dtype).mT @ tokens
