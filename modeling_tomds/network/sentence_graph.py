"""Graph attention over source sentences, from the paper that `document_set` follows. It has no parameters."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad
from transformers import Cache, DynamicCache

from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.network.layout import TokenGroups

DAMPING = 0.9
_UNDISTRACTED_SHARE = 0.1
_OPENING = 2  # a summary opens with `</s><s>`
_TINY = 1e-12


class SentenceGraph:
    """`W(i, j) = h_iᵀ P h_j` between sentences, as the positive part of the cosine between their centred states."""

    def __init__(self, hidden_states: Tensor, input_ids: Tensor, sentence_ids: Tensor, mask: Tensor) -> None:
        self.sentences = TokenGroups(sentence_ids, mask)
        self.ends = SentenceEnds(input_ids, self.sentences.ids)
        self.mask = mask
        with torch.autocast(hidden_states.device.type, enabled=False):
            states, present = self.sentences.mean(hidden_states.detach().float()), self.sentences.present[..., None]
            # Encoder states share a large common part, which would make all sentences look alike.
            centre = states.sum(1, keepdim=True) / present.sum(1, keepdim=True).clamp(min=1)
            directions = normalize((states - centre) * present, dim=-1)
            self.edges = (directions @ directions.mT).relu()  # [batch, sentences, sentences]
        self.edges.diagonal(dim1=1, dim2=2).zero_()


class SentenceEnds:
    """Finds the ends of a summary's sentences by the tokens that end the source's."""

    def __init__(self, input_ids: Tensor, sentence_ids: Tensor) -> None:
        is_last = sentence_ids != pad(sentence_ids[:, 1:], (0, 1), value=-1)
        self.tokens, self.previous = input_ids[:, None], input_ids.roll(1, 1)[:, None]
        self.closing = (is_last & (sentence_ids >= 0))[:, None]
        self.inner = (~is_last & (sentence_ids >= 0))[:, None]

    def __call__(self, tokens: Tensor, previous: Tensor) -> Tensor:
        """A pair that the source has inside a sentence, such as the "3." of "3.5", is no end."""
        same = tokens[..., None] == self.tokens
        goes_on = same & self.inner & (previous[..., None] == self.previous)
        return (same & self.closing).any(-1) & ~goes_on.any(-1)


@dataclass(frozen=True)
class TopicSensitivePageRank:
    """Eq. 1: `f = (1 − λ)(I − λWD⁻¹)⁻¹y`. Node 0 is the decoder's state, and `y` is one-hot on it."""

    damping: float = DAMPING

    def __call__(self, edges: Tensor, state_edges: Tensor) -> Tensor:
        """From [graphs, sentences, sentences] and [graphs, sentences] to the sentences' ranks."""
        weights = pad(edges, (1, 0, 1, 0))
        weights[:, 0, 1:] = weights[:, 1:, 0] = state_edges
        transitions = weights / weights.sum(1, keepdim=True).clamp(min=_TINY)
        identity = torch.eye(weights.shape[-1], device=weights.device)
        restart = identity[:, :1].expand(len(weights), -1, -1)
        return (1 - self.damping) * torch.linalg.solve(identity - self.damping * transitions, restart)[:, 1:, 0]


@dataclass(frozen=True)
class Distraction:
    """Eq. 2: `α_i ∝ max(f_i^j − f_i^(j−1), 0)`, mixed with a little of `f`, so that no sentence is shut out."""

    undistracted_share: float = _UNDISTRACTED_SHARE

    def __call__(self, ranks: Tensor, previous_ranks: Tensor) -> Tensor:
        gains = _shares((ranks - previous_ranks).relu())
        return _shares(gains.lerp(_shares(ranks), self.undistracted_share))


@dataclass(frozen=True)
class TopK:
    """Only the K sentences with the most weight keep any."""

    k: int | None

    def __call__(self, weights: Tensor) -> Tensor:
        if self.k is None or self.k >= weights.shape[-1]:
            return weights
        best = weights.topk(self.k)
        return _shares(torch.zeros_like(weights).scatter(-1, best.indices, best.values))


class SentenceGraphAttention:
    """`c_j = Σ α_i h_i`, as a bias of `log α_i` on the top layers' attention to the tokens of sentence i.

    The edges of the decoder's state are the attention of the layer below those, where a summary sentence starts.
    """

    def __init__(self, config: TomdsConfig) -> None:
        layers, top_k = config.sentence_graph_layers, config.sentence_top_k
        layers = max(config.decoder_layers // 4, 1) if layers is None else layers
        if not 0 < layers < config.decoder_layers:
            raise TomdsError(f"sentence_graph_layers must be from 1 to {config.decoder_layers - 1}, not {layers}")
        if top_k is not None and top_k < 1:
            raise TomdsError(f"sentence_top_k must be 1 or more, or none, not {top_k}")
        self.state_layer = config.decoder_layers - layers - 1
        self.page_rank, self.distraction, self.top_k = TopicSensitivePageRank(), Distraction(), TopK(top_k)

    @torch.no_grad()
    def __call__(
        self, graph: SentenceGraph, tokens: Tensor, attention: Tensor, cache: Cache | None, start: int
    ) -> Tensor:
        """The bias for `tokens` [rows, length], which follow `start` others, given their cross-attention.

        It is [batch, 1, beams * length, source tokens], as `Attention.queries` folds the beams.
        """
        with torch.autocast(tokens.device.type, enabled=False):
            ranks = self._ranks(graph, tokens, attention.float().mean(1), _history(cache, start))
            weights = self.top_k(self.distraction(*_latest_two(ranks, start)))
        # At a mean of one, the sentences together keep their standing against `<s>` and `</s>`, which get no bias.
        factors = (weights * (weights > 0).sum(-1, keepdim=True)).view(len(graph.mask), -1, weights.shape[-1])
        ids = graph.sentences.ids[:, None]
        bias = factors.log().take_along_dim(ids.clamp(min=0), -1).masked_fill(ids < 0, 0)
        return bias.masked_fill(~graph.mask[:, None], -torch.inf)[:, None]

    def _ranks(self, graph: SentenceGraph, tokens: Tensor, attention: Tensor, history: Cache | None) -> Tensor:
        """[rows, all positions so far, sentences]: `f` where a sentence starts, and zero elsewhere."""
        batch, (rows, length) = len(graph.mask), tokens.shape
        start = 0 if history is None else history.get_seq_length()
        previous = tokens.roll(1, 1)
        if history is not None and start:
            previous[:, 0] = history.layers[0].values[:, 0, -1, 0]
        starts = graph.ends(tokens.reshape(batch, -1), previous.reshape(batch, -1)).view(rows, length)
        starts[:, : max(_OPENING - start, 0)] = True

        ranks = attention.new_zeros(rows, length, graph.edges.shape[-1])
        if starts.any():
            inputs = starts.nonzero()[:, 0] // (rows // batch)
            state_edges = _shares((attention[starts][:, None] @ graph.sentences.members[inputs].float())[:, 0])
            ranks[starts] = self.page_rank(graph.edges[inputs], state_edges).clamp(min=0)
        return ranks if history is None else history.update(ranks[:, None], tokens[:, None, :, None], 0)[0][:, 0]


def _history(cache: Cache | None, start: int) -> Cache | None:
    """Ranks and tokens are kept in the cross-attention cache, which beam search reorders but `crop` leaves alone."""
    if cache is None:
        return None
    history = cache.cross_attention_cache
    if not isinstance(history, DynamicCache):
        raise TomdsError("sentence graph attention needs the default, dynamic cache")
    if surplus := history.get_seq_length() - start:
        history.layers[0].crop(-surplus)
    return history


def _latest_two(ranks: Tensor, start: int) -> tuple[Tensor, Tensor]:
    """`f^j` and `f^(j−1)` for each position from `start` on. The first sentence has none before it."""
    latest = (torch.arange(ranks.shape[1], device=ranks.device) * ranks.any(-1)).cummax(1).values
    current = latest[:, start:]
    earlier = latest.gather(1, (current - 1).clamp(min=0))
    previous_ranks = ranks.take_along_dim(earlier[..., None], 1) * (current >= _OPENING)[..., None]
    return ranks.take_along_dim(current[..., None], 1), previous_ranks


def _shares(weights: Tensor) -> Tensor:
    return normalize(weights, p=1, dim=-1, eps=_TINY)
