"""Token and position embeddings (Eq. 6-10)."""

import torch
from torch import Tensor, nn

from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.network.layout import ParagraphLayout

_BART_POSITION_OFFSET = 2


def sinusoids(positions: Tensor, dim: int) -> Tensor:
    """Eq. 7-8."""
    angles = positions[..., None] / 10_000 ** (torch.arange(0, dim, 2, device=positions.device) / dim)
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(-2)


class Embeddings(nn.Module):
    """With `learned_positions`, positions run on across paragraphs as BART learned them.

    Restarting them at each paragraph, as the paper does, makes pretrained weights invent facts.
    """

    def __init__(self, config: TomdsConfig, has_paragraphs: bool) -> None:
        super().__init__()
        self.config = config
        self.tokens = nn.Embedding(config.vocab_size, config.d_model, config.pad_token_id)
        self.dropout = nn.Dropout(config.dropout)
        if config.learned_positions:
            self.positions = nn.Embedding(config.max_position_embeddings + _BART_POSITION_OFFSET, config.d_model)
            self.norm = nn.LayerNorm(config.d_model)
            if has_paragraphs:
                self.paragraph_ranks = nn.Embedding(config.max_paragraphs, config.d_model)

    def forward(self, input_ids: Tensor, start: Tensor | int = 0, layout: ParagraphLayout | None = None) -> Tensor:
        """`start` is the first token's position: one for all rows, or [rows, 1]."""
        dim, end = self.config.d_model, (start if isinstance(start, int) else int(start.max())) + input_ids.shape[1]
        states = self.tokens(input_ids).to(input_ids.device) * (dim**0.5 if self.config.scale_embedding else 1)
        positions = torch.arange(input_ids.shape[1], device=input_ids.device) + start
        if self.config.learned_positions:
            if end > self.config.max_position_embeddings:
                raise TomdsError(
                    f"{end} tokens are more than the model's {self.config.max_position_embeddings} positions"
                )
            states = states + self.positions(positions + _BART_POSITION_OFFSET).to(states.device)
            if layout is not None:
                ranks = self.paragraph_ranks(layout.ids.clamp(max=self.config.max_paragraphs - 1))
                states = states + ranks.to(states.device)
            return self.dropout(self.norm(states)).to(input_ids.device)
        if layout is None:
            encoding = sinusoids(positions, dim)
        else:  # Eq. 9
            encoding = torch.cat([sinusoids(layout.ids, dim // 2), sinusoids(layout.positions, dim // 2)], -1)
        return self.dropout(states + encoding.to(states.dtype)).to(input_ids.device)
