"""The decoder, which attends to the topic, the paragraphs and the tokens (section 3.3.5)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import Cache

from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.network.attention import Attention, Memory, TopicAttention, TopicMemory, to_bias
from tomds.network.document_set import DocumentSetCondition
from tomds.network.embeddings import Embeddings
from tomds.network.encoder import TomdsEncoderOutput
from tomds.network.layers import PostNormLayer
from tomds.network.sentence_graph import SentenceGraph, SentenceGraphAttention
from tomds.network.sharding import gathered


class Memories(NamedTuple):
    """All that one decoder layer reads besides the summary so far. It is the same at every step."""

    tokens: Memory
    paragraphs: Memory | None = None
    topic: tuple[Memory, Tensor] | None = None
    document_set: Tensor | None = None  # [batch, d_model], added to the first layer's input
    sentence_graph: SentenceGraph | None = None  # for the layer whose attention ranks the sentences


class DecoderOutput(NamedTuple):
    hidden_states: tuple[Tensor, ...]  # the embeddings, then each layer's output
    attentions: tuple[Tensor, ...]
    cross_attentions: tuple[Tensor, ...]


class DecoderLayer(PostNormLayer):
    def __init__(self, config: TomdsConfig, index: int) -> None:
        super().__init__(config, config.d_model, config.decoder_ffn_dim)
        self.index = index
        self.fuses = config.fusion_layers is None or index >= config.decoder_layers - config.fusion_layers
        self.self_attn = Attention(config.d_model, config.decoder_attention_heads)
        self.encoder_attn = Attention(config.d_model, config.decoder_attention_heads)  # Eq. 34
        self.encoder_attn_layer_norm = nn.LayerNorm(config.d_model)
        if self.fuses:
            narrow = config.branch_dim
            self.paragraph_attn = Attention(config.d_model, config.branch_attention_heads, narrow, narrow)  # Eq. 33
            self.topic_attn = TopicAttention(config)

    def memories(self, encoded: TomdsEncoderOutput, bias: Tensor | None, topic: TopicMemory | None) -> Memories:
        tokens = self.encoder_attn.memory(encoded.last_hidden_state, bias)
        if not self.fuses:
            return Memories(tokens)
        paragraph_bias = to_bias(encoded.paragraph_mask[:, None, None], encoded.paragraph_states)
        return Memories(
            tokens,
            self.paragraph_attn.memory(encoded.paragraph_states, paragraph_bias),
            (self.topic_attn.memory(topic.states, topic.bias), topic.given) if topic else None,
        )

    def forward(
        self, hidden_states: Tensor, bias: Tensor, memories: Memories, cache: Cache | None, inspect: bool
    ) -> tuple[Tensor, ...]:
        written = self.self_attn.memory(hidden_states, bias)
        if cache is not None:
            written = Memory._make([*cache.update(written.keys, written.values, self.index), bias])
        queries = self.add_context(hidden_states, self.self_attn(hidden_states, written))
        output = self.feed_forward(self.encoder_attn_layer_norm(queries + self.dropout(self.fuse(queries, memories))))
        if not inspect:
            return (output,)
        return (
            output,
            self.self_attn.inspect(hidden_states, written),
            self.encoder_attn.inspect(queries, memories.tokens),
        )

    def fuse(self, queries: Tensor, memories: Memories) -> Tensor:
        """Eq. 35. `concat(a, b, c) · W` is a sum of three projections, and each module holds its own third of W."""
        context = self.encoder_attn(queries, memories.tokens)
        if memories.paragraphs:
            context = context + self.paragraph_attn(queries, memories.paragraphs)
        if memories.topic:
            context = context + self.topic_attn(queries, *memories.topic)
        return context


class TomdsDecoder(nn.Module):
    def __init__(self, config: TomdsConfig) -> None:
        super().__init__()
        self.config = config
        self.embeddings = Embeddings(config, has_paragraphs=False)
        self.layers = nn.ModuleList(DecoderLayer(config, index) for index in range(config.decoder_layers))
        self.document_set = None if config.document_weights is None else DocumentSetCondition(config)
        self.sentence_attn = SentenceGraphAttention(config) if config.use_sentence_graph else None
        if config.sentence_top_k is not None and not config.use_sentence_graph:
            raise TomdsError("sentence_top_k needs use_sentence_graph; set that, or set sentence_top_k to none")

    def memories(
        self,
        encoded: TomdsEncoderOutput,
        attention_mask: Tensor | None,
        topic_ids: Tensor | None,
        topic_weights: Tensor | None,
    ) -> list[Memories]:
        bias = topic = None
        if attention_mask is not None:
            bias = to_bias(attention_mask.bool()[:, None, None], encoded.last_hidden_state)
        if self.config.use_topic_attention and topic_ids is not None:
            weights = topic_ids != self.config.pad_token_id if topic_weights is None else topic_weights
            topic = TopicMemory.of(self.embeddings.tokens(topic_ids), weights.float())
        memories = [gathered(layer, "memories")(encoded, bias, topic) for layer in self.layers]
        if self.document_set is not None:
            memories[0] = memories[0]._replace(document_set=self.document_set(encoded.document_set))
        if self.sentence_attn is not None:
            index = self.sentence_attn.state_layer
            memories[index] = memories[index]._replace(sentence_graph=encoded.sentence_graph)
        return memories

    def forward(
        self,
        input_ids: Tensor,
        mask: Tensor | None,
        memories: list[Memories],
        cache: Cache | None,
        inspect: bool,
        positions: Tensor | None = None,
    ) -> DecoderOutput:
        length, device = input_ids.shape[1], input_ids.device
        written = None if cache is None else cache.self_attention_cache
        start = 0 if written is None else int(written.get_seq_length())
        slots = length if written is None else written.get_mask_sizes(length, 0)[0]
        visible = torch.arange(slots, device=device) <= torch.arange(start, start + length, device=device)[:, None]
        if mask is not None and mask.shape[1:] == (slots,):
            visible = visible & (mask.bool() | (torch.arange(slots, device=device) == 0))[:, None, None]

        history = [self.embeddings(input_ids, start if positions is None else positions[:, :1])]
        weights: list[Tensor] = []
        if (document_set := memories[0].document_set) is not None:
            history[0] = (
                history[0] + document_set.to(device).repeat_interleave(len(input_ids) // len(document_set), 0)[:, None]
            )
        bias, sentence_bias = to_bias(visible, history[0]), None
        for layer, layer_memories in zip(self.layers, memories, strict=True):
            if sentence_bias is not None:
                layer_memories = layer_memories._replace(tokens=layer_memories.tokens._replace(bias=sentence_bias))
            graph = layer_memories.sentence_graph
            states, *layer_weights = layer(history[-1], bias, layer_memories, written, inspect or graph is not None)
            if graph is not None and self.sentence_attn is not None:
                sentence_bias = self.sentence_attn(graph, input_ids, layer_weights[1].to(device), cache, start)
            history.append(states)
            weights += layer_weights if inspect else []
        return DecoderOutput(tuple(history), tuple(weights[0::2]), tuple(weights[1::2]))
