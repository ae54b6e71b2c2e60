"""The hierarchical encoder: local layers over tokens, then global layers over paragraphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers.utils import ModelOutput

from tomds.configuration_tomds import TomdsConfig
from tomds.network.attention import Attention, DiscourseGraphAttention, LocalAttention, MultiHeadPooling, to_bias
from tomds.network.document_set import DocumentSetEncoder
from tomds.network.embeddings import Embeddings
from tomds.network.layers import PostNormLayer
from tomds.network.layout import ParagraphLayout
from tomds.network.sentence_graph import SentenceGraph


@dataclass
class TomdsEncoderOutput(ModelOutput):
    last_hidden_state: Tensor  # [batch, tokens, d_model]
    paragraph_states: Tensor = None  # type: ignore[assignment]  # [batch, paragraphs, branch_dim]
    paragraph_mask: Tensor = None  # type: ignore[assignment]
    hidden_states: tuple[Tensor, ...] | None = None
    document_set: Tensor | None = None  # [batch, d_model]
    sentence_graph: SentenceGraph | None = None

    @classmethod
    def stacked(cls, rows: Sequence[Self]) -> Self:
        """One padded batch of rows that were encoded singly, and have no sentence graph."""
        padded: dict[str, Any] = {
            name: pad_sequence([row[name][0] for row in rows], batch_first=True) for name in rows[0]
        }
        return cls(**padded)


class LocalLayer(PostNormLayer):
    """Section 3.3.3."""

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__(config, config.d_model, config.encoder_ffn_dim)
        self.self_attn = LocalAttention(config.d_model, config.encoder_attention_heads)

    def forward(self, hidden_states: Tensor, layout: ParagraphLayout, relations: Tensor | None) -> Tensor:
        return self.feed_forward(self.add_context(hidden_states, self.self_attn(hidden_states, layout, relations)))


class CrossParagraphLayer(PostNormLayer):
    """A token layer that sees the whole input, as BART's were trained to."""

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__(config, config.d_model, config.encoder_ffn_dim)
        self.self_attn = Attention(config.d_model, config.encoder_attention_heads)

    def forward(self, hidden_states: Tensor, bias: Tensor) -> Tensor:
        context = self.self_attn(hidden_states, self.self_attn.memory(hidden_states, bias))
        return self.feed_forward(self.add_context(hidden_states, context))


class GlobalLayer(PostNormLayer):
    """Section 3.3.4."""

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__(config, config.branch_dim, config.branch_ffn_dim)
        self.graph_attn = DiscourseGraphAttention(config)

    def forward(self, paragraphs: Tensor, present: Tensor, graph: Tensor | None) -> Tensor:
        return self.feed_forward(self.add_context(paragraphs, self.graph_attn(paragraphs, present, graph)))


class TomdsEncoder(nn.Module):
    main_input_name = "input_ids"

    def __init__(self, config: TomdsConfig) -> None:
        super().__init__()
        self.config = config
        local = max(config.encoder_layers - config.cross_paragraph_layers, 0)
        self.embeddings = Embeddings(config, has_paragraphs=True)
        self.layers = nn.ModuleList(
            LocalLayer(config) if index < local else CrossParagraphLayer(config)
            for index in range(config.encoder_layers)
        )
        self.pooling = MultiHeadPooling(config.d_model, config.branch_dim, config.branch_attention_heads)
        self.global_layers = nn.ModuleList(GlobalLayer(config) for _ in range(config.global_layers))
        self.document_set = None if config.document_weights is None else DocumentSetEncoder(config)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        paragraph_ids: Tensor | None = None,
        edu_ids: Tensor | None = None,
        edu_heads: Tensor | None = None,
        paragraph_graph: Tensor | None = None,
        output_hidden_states: bool | None = None,
        sentence_ids: Tensor | None = None,
        document_ids: Tensor | None = None,
        **unused: object,
    ) -> TomdsEncoderOutput:
        mask = torch.ones_like(input_ids, dtype=torch.bool) if attention_mask is None else attention_mask.bool()
        if paragraph_ids is None:
            paragraph_ids = torch.zeros_like(input_ids)
        layout = ParagraphLayout(paragraph_ids, mask, 0 if paragraph_graph is None else paragraph_graph.shape[-1])
        relations = None
        if self.config.use_discourse_attention and edu_ids is not None and edu_heads is not None:
            relations = layout.relations(edu_ids, edu_heads)

        states = self.embeddings(input_ids, layout=layout)
        bias, history = to_bias(mask[:, None, None], states), [states]
        for layer in self.layers:
            states = layer(states, bias) if isinstance(layer, CrossParagraphLayer) else layer(states, layout, relations)
            if output_hidden_states:
                history.append(states)

        paragraphs = self.pooling(states, layout)
        for layer in self.global_layers:
            paragraphs = layer(paragraphs, layout.present, paragraph_graph if self.config.use_graph_attention else None)

        states, paragraphs = (
            states.to(mask.device),
            paragraphs.to(mask.device),
        )  # back from a `device_map`'s last device
        document_set = graph = None
        if self.document_set is not None:
            documents = torch.zeros_like(input_ids) if document_ids is None else document_ids
            document_set = self.document_set(states, documents, mask)
        if self.config.use_sentence_graph and sentence_ids is not None:
            graph = SentenceGraph(states, input_ids, sentence_ids, mask)
        layer_states = tuple(history) if output_hidden_states else None
        return TomdsEncoderOutput(states, paragraphs, layout.present, layer_states, document_set, graph)
