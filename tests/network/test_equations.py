"""Each module against a literal, slow reading of the paper."""

import math

import pytest
import torch
from torch.testing import assert_close

from tomds import TomdsConfig
from tomds.network.attention import (
    DiscourseGraphAttention,
    LocalAttention,
    MultiHeadPooling,
    TopicAttention,
    TopicMemory,
)
from tomds.network.decoder import DecoderLayer
from tomds.network.embeddings import Embeddings
from tomds.network.encoder import TomdsEncoderOutput
from tomds.network.layout import ParagraphLayout

CONFIG = TomdsConfig(
    vocab_size=20,
    d_model=8,
    branch_dim=8,
    branch_attention_heads=2,
    decoder_attention_heads=2,
    graph_sigma=0.7,
    dropout=0.0,
)
PARAGRAPHS = [0, 0, 0, 0, 1, 1, 2, 2, 2]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def layout():
    return ParagraphLayout(torch.tensor([PARAGRAPHS]), torch.ones(1, len(PARAGRAPHS), dtype=torch.bool))


def context(module, query, slots, bias=lambda slot: 0, scale=lambda head, slot: 1):
    """One query's heads, concatenated, before the output projection."""
    heads = []
    for head in range(module.heads):
        q = module.q_proj(query).chunk(module.heads)[head]
        keys = [module.k_proj(slot).chunk(module.heads)[head] for slot in slots]
        values = [module.v_proj(slot).chunk(module.heads)[head] for slot in slots]
        scores = [torch.exp(q @ key / math.sqrt(len(q)) + bias(index)) for index, key in enumerate(keys)]
        heads.append(sum(scale(head, j) * scores[j] / sum(scores) * values[j] for j in range(len(slots))))
    return torch.cat(heads)


def test_positions_join_paragraph_rank_and_place_in_it(layout):
    module, ids = Embeddings(CONFIG, has_paragraphs=True), torch.arange(3, 12)[None]

    def wave(position):
        return [f(position / 10_000 ** (2 * i / 4)) for i in range(2) for f in (math.sin, math.cos)]

    places = [0, 1, 2, 3, 0, 1, 0, 1, 2]
    expected = torch.tensor([wave(rank) + wave(place) for rank, place in zip(PARAGRAPHS, places, strict=True)])
    assert_close(module(ids, layout=layout)[0], module.tokens(ids)[0] * math.sqrt(8) + expected)


def test_discourse_aware_attention_scales_the_weights_between_related_edus(layout):
    module, tokens = LocalAttention(8, 2), torch.randn(9, 8)
    alpha = module.discourse.alpha.data.copy_(torch.tensor([0.5, 2.0]))
    edus, heads = [-1, 0, 1, 2, 3, 3, 4, 5, 5], [-1, 0, 1, -1, 5, -1]
    found = module(tokens[None], layout, layout.relations(torch.tensor([edus]), torch.tensor([heads])))[0]
    for x in range(9):
        peers = [y for y in range(9) if PARAGRAPHS[y] == PARAGRAPHS[x]]
        p = [min(edus[x], edus[y]) >= 0 and (heads[edus[x]] == edus[y] or heads[edus[y]] == edus[x]) for y in peers]
        expected = context(module, tokens[x], tokens[peers], scale=lambda head, j, p=p: 1 + alpha[head] * p[j])
        assert_close(found[x], module.out_proj(expected))


def test_pooling_takes_a_softmax_over_each_paragraph_for_each_head(layout):
    module, tokens = MultiHeadPooling(8, 6, 2), torch.randn(9, 8)
    for paragraph in range(3):
        own = tokens[[index for index in range(9) if PARAGRAPHS[index] == paragraph]]
        heads = [module.scores(own)[:, head].softmax(0) @ module.values(own).chunk(2, 1)[head] for head in range(2)]
        assert_close(module(tokens[None], layout)[0, paragraph], module.output(torch.cat(heads)))


def test_graph_attention_adds_the_gaussian_bias():
    module, paragraphs = DiscourseGraphAttention(CONFIG), torch.randn(3, 8)
    graph = [[1, 1, 0], [1, 1, 0], [0, 0, 1]]
    found = module(paragraphs[None], torch.ones(1, 3, dtype=torch.bool), torch.tensor([graph]))[0]
    for i in range(3):
        expected = context(module, paragraphs[i], paragraphs, lambda j, i=i: -((1 - graph[i][j]) ** 2) / (2 * 0.7**2))
        assert_close(found[i], module.out_proj(expected))


def topic_context(module, query, keywords, weights):
    mean = sum(weight * keyword for weight, keyword in zip(weights, keywords, strict=True))
    slots = [(slot - slot.mean()) / (slot.var(correction=0) + 1e-5).sqrt() for slot in (mean, *keywords)]
    return context(module, query, slots, lambda j: math.log([1, *weights][j]))


def test_topic_attention_reads_the_keywords_and_their_weighted_mean():
    module, query, keywords = TopicAttention(CONFIG), torch.randn(8), torch.randn(3, 8)
    topic = TopicMemory.of(keywords[None], torch.tensor([[3.0, 1.0, 0.0]]))
    found = module(query[None, None], module.memory(topic.states, topic.bias), topic.given)[0, 0]
    assert_close(found, module.out_proj(topic_context(module, query, keywords[:2], [0.75, 0.25])))


def test_fusion_is_one_matrix_over_the_three_contexts():
    layer, query = DecoderLayer(CONFIG, 0), torch.randn(8)
    tokens, paragraphs, keywords = torch.randn(9, 8), torch.randn(3, 8), torch.randn(2, 8)
    encoded = TomdsEncoderOutput(tokens[None], paragraphs[None], torch.ones(1, 3, dtype=torch.bool))
    memories = layer.memories(encoded, None, TopicMemory.of(keywords[None], torch.ones(1, 2)))
    parts = layer.topic_attn, layer.paragraph_attn, layer.encoder_attn
    contexts = [
        topic_context(layer.topic_attn, query, keywords, [0.5, 0.5]),
        context(layer.paragraph_attn, query, paragraphs),
        context(layer.encoder_attn, query, tokens),
    ]
    matrix = torch.cat([part.out_proj.weight for part in parts], 1)
    expected = matrix @ torch.cat(contexts) + sum(part.out_proj.bias for part in parts)
    assert_close(layer.fuse(query[None, None], memories)[0, 0], expected)
