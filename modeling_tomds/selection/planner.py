"""The planner: the paper's global layers over the selector's best sentences, from all documents at once."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from tomds.configuration_tomds import TomdsConfig
from tomds.network.attention import TopicAttention, TopicMemory
from tomds.network.encoder import GlobalLayer
from tomds.selection.cluster import Cluster, Floats, Integers
from tomds.selection.features import LEXICAL_FEATURES
from tomds.selection.ranker import Shortlist
from tomds.text.pronouns import leans_back

SENTENCE_WIDTH = 96
# The selector's log odds that a good summary cites a sentence, that it answers the topic, that the summary opens
# with it, and that it cannot be followed without an earlier one.
VERDICTS = 4
CITED, ANSWERS, OPENS, LEANS = range(VERDICTS)
CANDIDATES = 64

_WIDTH = 64
_FORMS = ("item", "row", "heading")
_SENTENCE_FEATURES = 2 * LEXICAL_FEATURES + len(_FORMS) + 10
_PAIR_FEATURES = 10
_TOPIC_FEATURES = 10
_SHARED_WORDS = 0.25  # the cosine at which an arc joins two sentences that are not neighbours


class Candidates(NamedTuple):
    """The sentences that the selector rates highest, in source order."""

    rows: Integers
    vectors: Tensor
    verdicts: Tensor  # the selector's
    features: Tensor
    pairs: Tensor  # [sentences, sentences, features]
    graph: Tensor  # the matrix M of Eq. 24-28
    topic: Tensor  # the embeddings of its tokens
    topic_features: Tensor
    headings: dict[int, dict[str, float]]  # for each document's headings, the chance that they are needed


class Outline(NamedTuple):
    """Log odds."""

    cited: Tensor  # that a good summary cites each sentence
    opens: Tensor  # that it does so in its first sentence
    needs: Tensor  # [sentences, sentences]: that the first would be misread without the second
    joins: Tensor  # that one summary sentence rests on both
    answered: Tensor  # that the documents answer the topic at all


class Planner(nn.Module):
    def __init__(self, topic_width: int) -> None:
        super().__init__()
        self.config = TomdsConfig(
            d_model=_WIDTH, branch_dim=_WIDTH, branch_attention_heads=4, branch_ffn_dim=2 * _WIDTH, global_layers=2
        )
        self.content = nn.Sequential(nn.Dropout(0.3), nn.Linear(SENTENCE_WIDTH, _WIDTH))
        self.statistics = nn.Sequential(nn.Dropout(0.05), nn.Linear(_SENTENCE_FEATURES, _WIDTH), nn.GELU())
        self.topic = nn.Sequential(nn.Dropout(0.3), nn.Linear(topic_width, _WIDTH))
        self.topic_attn = TopicAttention(self.config)
        self.layers = nn.ModuleList(GlobalLayer(self.config) for _ in range(self.config.global_layers))
        self.sentence_verdicts = nn.Linear(_WIDTH, 2)
        nn.init.zeros_(self.sentence_verdicts.weight)  # it starts from the selector's order
        self.pair_sides = nn.Linear(_WIDTH, 2 * 16)
        self.pair_verdicts = nn.Sequential(
            nn.Linear(3 * 16 + _PAIR_FEATURES + 2 * VERDICTS, 48), nn.GELU(), nn.Linear(48, 2)
        )
        self.answered = nn.Linear(_TOPIC_FEATURES, 1)

    def forward(self, candidates: Candidates) -> Outline:
        count = len(candidates.rows)
        states = (self.content(candidates.vectors) + self.statistics(candidates.features))[None]
        if self.config.use_topic_attention:
            topic = TopicMemory.of(self.topic(candidates.topic)[None], torch.ones(1, len(candidates.topic)))
            states = states + self.topic_attn(states, self.topic_attn.memory(topic.states, topic.bias), topic.given)
        graph = candidates.graph[None] if self.config.use_graph_attention else None
        for layer in self.layers:
            states = layer(states, torch.ones(1, count, dtype=torch.bool), graph)
        cited, opens = (self.sentence_verdicts(states[0]) + candidates.verdicts[:, [CITED, OPENS]]).unbind(1)

        first, second = self.pair_sides(states[0]).chunk(2, 1)
        verdicts = candidates.verdicts / 4
        sides = torch.broadcast_tensors(first[:, None], second), torch.broadcast_tensors(verdicts[:, None], verdicts)
        pairs = torch.cat([*sides[0], *sides[1], first[:, None] * second, candidates.pairs], -1)
        needs, joins = self.pair_verdicts(pairs).unbind(-1)
        return Outline(cited, opens, needs, joins, self.answered(candidates.topic_features)[0])


def candidates_of(
    cluster: Cluster,
    shortlist: Shortlist,
    vectors: Tensor,
    verdicts: Tensor,
    topic: Tensor,
    headings: dict[int, dict[str, float]],
) -> Candidates:
    """`vectors` and `verdicts` are the selector's, for the whole shortlist."""
    cited, answers = verdicts[:, CITED], verdicts[:, ANSWERS]
    leaned_on = torch.where(verdicts[:, LEANS] > -1, cited, -torch.inf).roll(-1)
    kept = cited.maximum(leaned_on).argsort(descending=True, stable=True)[:CANDIDATES].sort().values
    rows = shortlist.rows[kept.numpy()]
    sentences = [cluster.sentences[row] for row in rows]
    leans = np.array([leans_back(sentence.text) for sentence in sentences])
    around = torch.nn.functional.pad(cited, (1, 1), value=-6.0)
    ranks = cited.argsort(descending=True, stable=True).argsort()
    learned = torch.stack([*verdicts.T, cited - cited.max(), around[:-2], around[2:], 2 * ranks.log1p()], 1) / 3
    forms = [
        [*(each.form == form for form in _FORMS), bool(each.context.lead_in), bool(each.context.quote_depth)]
        for each in sentences
    ]
    features = torch.cat([shortlist.features[kept], learned[kept], torch.tensor(forms)], 1)

    steps = rows[None] - rows[:, None]
    same_document, same_paragraph = (
        ids[rows][:, None] == ids[rows] for ids in (cluster.document_of, cluster.paragraph_of)
    )
    shared = word_cosines(cluster, rows)
    neighbours = [same_document & (steps == step) for step in (-1, 1)]
    nearness = same_document / np.sqrt(np.maximum(abs(steps), 1))
    columns = [same_document, same_paragraph, *neighbours, nearness, nearness * np.sign(steps), 2 * shared]
    columns += [cluster.context_of[rows][:, None] == cluster.context_of[rows], leans[:, None], leans[None]]
    pairs = np.stack(np.broadcast_arrays(*columns), -1, dtype=np.float32)
    graph = same_paragraph | neighbours[0] | neighbours[1] | (shared > _SHARED_WORDS)

    match, best = shortlist.match, answers.topk(min(3, len(answers))).values
    summary = [best[0] / 3, best.mean() / 3, cited.max() / 3, cited.sigmoid().sum().log(), np.log(len(cited)) / 3]
    summary += [match.shares.max(), match.found.min(), match.found.mean(), np.log(len(match.found))]
    summary += [match.shares[shortlist.rows[int(answers.argmax())]]]
    return Candidates(
        rows,
        vectors[kept],
        verdicts[kept],
        features,
        torch.from_numpy(pairs),
        torch.from_numpy(graph),
        topic,
        torch.tensor([float(value) for value in summary]),
        headings,
    )


def word_cosines(cluster: Cluster, rows: Integers) -> Floats:
    """The tf-idf cosine of each pair of these sentences, which must be ascending."""
    held = np.isin(cluster.unigrams.rows, rows)
    terms, columns = np.unique(cluster.unigrams.terms[held], return_inverse=True)
    table = np.zeros((len(rows), len(terms)), np.float32)
    table[np.searchsorted(rows, cluster.unigrams.rows[held]), columns] = cluster.idf[terms][columns]
    table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-9
    return table @ table.T
