"""The attention modules of section 3.3."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, scaled_dot_product_attention

from tomds.configuration_tomds import TomdsConfig
from tomds.network.layout import ParagraphLayout


class Memory(NamedTuple):
    keys: Tensor  # [batch, heads, slots, head width]
    values: Tensor
    bias: Tensor | None  # added to the scores; -inf hides a slot


def to_bias(visible: Tensor, like: Tensor) -> Tensor:
    return like.new_zeros(visible.shape).masked_fill_(~visible, -torch.inf)


class Attention(nn.Module):
    """Multi-head attention (Eq. 15-16). `inner_dim` can be narrower than the states that it reads and writes."""

    def __init__(self, dim: int, heads: int, inner_dim: int | None = None, memory_dim: int | None = None) -> None:
        super().__init__()
        self.heads = heads
        self.q_proj = nn.Linear(dim, inner_dim or dim)
        self.k_proj = nn.Linear(memory_dim or dim, inner_dim or dim)
        self.v_proj = nn.Linear(memory_dim or dim, inner_dim or dim)
        self.out_proj = nn.Linear(inner_dim or dim, dim)

    def memory(self, states: Tensor, bias: Tensor | None) -> Memory:
        return Memory(self.split(self.k_proj(states)), self.split(self.v_proj(states)), bias)

    def forward(self, hidden_states: Tensor, memory: Memory) -> Tensor:
        queries = self.queries(hidden_states, memory)
        bias = None if memory.bias is None else memory.bias.to(queries.dtype)
        context = scaled_dot_product_attention(queries, memory.keys, memory.values, bias)
        return self.out_proj(self.merge(context)).view_as(hidden_states)

    def queries(self, hidden_states: Tensor, memory: Memory) -> Tensor:
        """Beams of one input share its memory: they are folded into the query axis."""
        return self.split(self.q_proj(hidden_states.reshape(len(memory.keys), -1, hidden_states.shape[-1])))

    def inspect(self, hidden_states: Tensor, memory: Memory) -> Tensor:
        """The weights that `forward` applies, [rows, heads, queries, slots]."""
        weights = attention_weights(self.queries(hidden_states, memory), memory)
        return weights.unflatten(2, (-1, hidden_states.shape[1])).transpose(1, 2).flatten(0, 1)

    def split(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    @staticmethod
    def merge(context: Tensor) -> Tensor:
        return context.transpose(1, 2).flatten(2)


def attention_weights(queries: Tensor, memory: Memory) -> Tensor:
    scores = (queries * queries.shape[-1] ** -0.5) @ memory.keys.mT
    return (scores if memory.bias is None else scores + memory.bias).softmax(-1).to(memory.values.dtype)


class DiscourseAwareAttention(nn.Module):
    """DaAtt (Eq. 17): `(1 + αP) ⊙ softmax(S)`, with one learned α for each head."""

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.alpha = nn.Parameter(torch.zeros(heads))

    def forward(self, weights: Tensor, relations: Tensor) -> Tensor:
        return weights * (1 + self.alpha[:, None, None] * relations[:, None]).to(weights.dtype)


class LocalAttention(Attention):
    """Each token attends within its own paragraph (section 3.3.3)."""

    def __init__(self, dim: int, heads: int) -> None:
        super().__init__(dim, heads)
        self.discourse = DiscourseAwareAttention(heads)

    def forward(self, hidden_states: Tensor, layout: ParagraphLayout, relations: Tensor | None) -> Tensor:  # type: ignore[override]
        queries, keys, values = (
            self.split(layout.to_blocks(project(hidden_states))) for project in (self.q_proj, self.k_proj, self.v_proj)
        )
        weights = attention_weights(queries, Memory(keys, values, to_bias(layout.mask[:, None, None], keys)))
        if relations is not None:
            weights = self.discourse(weights, relations)
        return self.out_proj(layout.to_tokens(self.merge(weights @ values)))


class MultiHeadPooling(nn.Module):
    """Eq. 21-23: one vector for each paragraph."""

    def __init__(self, dim: int, pooled_dim: int, heads: int) -> None:
        super().__init__()
        self.scores = nn.Linear(dim, heads, bias=False)
        self.values = nn.Linear(dim, pooled_dim)
        self.output = nn.Linear(pooled_dim, pooled_dim)

    def forward(self, hidden_states: Tensor, layout: ParagraphLayout) -> Tensor:
        scores = layout.to_blocks(self.scores(hidden_states)).masked_fill(~layout.mask[..., None], -torch.inf)
        values = layout.to_blocks(self.values(hidden_states)).unflatten(-1, (scores.shape[-1], -1))
        pooled = (scores.softmax(1)[..., None] * values).sum(1).flatten(1)
        return self.output(pooled).unflatten(0, layout.present.shape)


class DiscourseGraphAttention(Attention):
    """DGAtt (Eq. 24-28): attention between paragraphs, drawn towards those that the graph M joins."""

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__(config.branch_dim, config.branch_attention_heads)
        self.sigma = config.graph_sigma

    def forward(self, paragraphs: Tensor, present: Tensor, graph: Tensor | None) -> Tensor:  # type: ignore[override]
        bias = to_bias(present[:, None, None], paragraphs)
        if graph is not None:
            bias = bias - (1 - graph[:, None].to(bias.dtype)) ** 2 / (2 * self.sigma**2)
        return super().forward(paragraphs, self.memory(paragraphs, bias))


class TopicMemory(NamedTuple):
    states: Tensor  # [batch, 1 + keywords, width]
    bias: Tensor
    given: Tensor  # [batch, 1, 1]; zero for an input without a topic

    @classmethod
    def of(cls, keywords: Tensor, weights: Tensor) -> "TopicMemory":
        """The keyword vectors behind their weighted mean (Eq. 31). A keyword draws attention as its weight does."""
        total = weights.sum(1, keepdim=True)
        weights = weights / total.clamp(min=1e-9)
        states = torch.cat([weights[:, None].to(keywords.dtype) @ keywords, keywords], 1)
        bias = torch.cat([torch.ones_like(total), weights], 1).log()[:, None, None]
        return cls(layer_norm(states, states.shape[-1:]), bias, (total > 0)[..., None])


class TopicAttention(Attention):
    """Cross-attention over the topic, in the place of Eq. 32, whose shift of every key alike cancels in the softmax."""

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__(config.d_model, config.branch_attention_heads, config.branch_dim)

    def forward(self, hidden_states: Tensor, memory: Memory, given: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(hidden_states, memory) * given.repeat_interleave(len(hidden_states) // len(given), 0)
