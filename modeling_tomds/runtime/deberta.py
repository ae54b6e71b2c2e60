"""DeBERTa-v3, with its attention in the form that suits short texts on a CPU."""

from typing import Any

import torch
from torch import Tensor
from transformers import DebertaV2Config, DebertaV2Model, PreTrainedModel
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention, make_log_bucket_position

from tomds.runtime.processor import cpu_has_bfloat16
from tomds.runtime.text_model import TextModel

_VERSION_3: dict[str, Any] = {
    "relative_attention": True,
    "position_buckets": 256,
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "hidden_dropout_prob": 0.0,
}


class DebertaTextModel(TextModel):
    pad_to = 16

    @staticmethod
    def build_encoder(sizes: dict[str, Any]) -> PreTrainedModel:
        model = DebertaV2Model(DebertaV2Config(**_VERSION_3 | sizes))
        for layer in model.encoder.layer:
            layer.attention.self.__class__ = RelativeAttention
        return model

    def widen(self) -> None:
        """Most of the weights are word embeddings. They stay in the file, so that only those in use fill memory."""
        words = self.encoder.get_input_embeddings()
        self.encoder.set_input_embeddings(None)
        self.float()
        self.encoder.set_input_embeddings(words)
        words.register_forward_hook(_as_float)

    def accelerate(self) -> None:
        super().accelerate()
        for layer in self.encoder.encoder.layer if cpu_has_bfloat16() else ():
            layer.attention.self.score_dtype = torch.bfloat16

    def encode_batch(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.encoder(ids, attention_mask=mask.long()).last_hidden_state


class RelativeAttention(DisentangledSelfAttention):
    """The stock layer scores each token against all 512 distances and gathers those that occur.

    This one scores only those that occur, in an order in which a view picks them out.
    """

    score_dtype: torch.dtype | None = None
    _distances: tuple[Tensor, Tensor] | None = None

    def forward(  # type: ignore[override]
        self, hidden_states: Tensor, attention_mask: Tensor, *_: object, rel_embeddings: Tensor, **__: object
    ) -> tuple[Tensor, None]:
        length, scale = hidden_states.shape[1], (3 * self.attention_head_size) ** -0.5
        query, key, value = (self._heads(f(hidden_states)) for f in (self.query_proj, self.key_proj, self.value_proj))
        as_keys, as_queries = self._projected(rel_embeddings, length)
        query = query * scale
        scores = (query @ key.mT).add_(_by_position(query @ as_keys.mT))
        scores.add_(_by_position(key @ as_queries.mT).mT, alpha=scale)
        scores.add_(torch.where(attention_mask[:, :, :1].bool(), 0.0, -1e4).to(scores.dtype))
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2).to(hidden_states.dtype), None

    def _heads(self, states: Tensor) -> Tensor:
        return states.to(self.score_dtype).unflatten(-1, (self.num_attention_heads, -1)).transpose(-3, -2).contiguous()

    def _projected(self, embeddings: Tensor, length: int) -> tuple[Tensor, Tensor]:
        """The keys of the distances from `length` down, and the queries of those from `-length` up."""
        if self._distances is None or self._distances[0].shape[1] < 2 * length or torch.is_grad_enabled():
            steps = torch.arange(-length, length, device=embeddings.device)
            ahead = make_log_bucket_position(steps, self.position_buckets, self.max_relative_positions).long()
            down, up = (
                embeddings[(self.pos_ebd_size + each).clamp(0, len(embeddings) - 1)] for each in (-ahead, ahead)
            )
            found = self._heads(self.key_proj(down)), self._heads(self.query_proj(up))
            self._distances = None if self.training or torch.is_grad_enabled() else found
            return found
        keys, queries = self._distances
        near = slice(keys.shape[1] // 2 - length, keys.shape[1] // 2 + length)
        return keys[:, near], queries[:, near]


def _by_position(scores: Tensor) -> Tensor:
    """From [..., i, length + j - i] to [..., i, j]."""
    length = scores.shape[-2]
    return scores.flatten(-2)[..., length:].unflatten(-1, (length, 2 * length - 1))[..., :length]


def _as_float(_module: object, _ids: object, embeddings: Tensor) -> Tensor:
    return embeddings.float()
