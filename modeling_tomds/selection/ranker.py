"""The default ranker: a cheap pass over every sentence, then a neural pass over a shortlist of fixed size."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from tomds.runtime.text_model import TextModel
from tomds.selection.cluster import Cluster, Floats, Integers
from tomds.selection.features import LEXICAL_FEATURES, lexical_features, standardized, topic_coverage
from tomds.selection.glosses import glossed
from tomds.selection.relevance import on_topic
from tomds.selection.selection import Budget, Pick, select, stands_alone
from tomds.selection.terms import Coverage, Scored, TermHead, find_terms
from tomds.text.topic import Topic
from tomds.text.words import content_words, count_words

_SHORTLIST_WORDS = 2000
_SHORTLIST_DOCUMENTS = 30
_SHORTLIST_MATCHES = 8
_ALIKE_LIMIT = 3
_SEMANTIC_FEATURES = 10
_REMEMBERED_VECTORS = 20_000
_CORE_SHARE = 0.5  # of the word limit: covering what a shorter summary needs scores better


class Shortlist(NamedTuple):
    rows: Integers  # indices into the cluster's sentences, ascending
    features: Tensor
    vectors: Tensor
    topic: Tensor  # zero without a topic
    keywords: Tensor


def _mlp(inputs: int, hidden: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(dropout), nn.Linear(hidden, 1), nn.Flatten(0))


class SalienceHead(nn.Module):
    """Scores a sentence from its features, and from what kind of thing it says given what kind the topic asks for."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.sentence = nn.Sequential(nn.Dropout(0.2), nn.Linear(width, 32))
        self.topic = nn.Sequential(nn.Dropout(0.2), nn.Linear(width, 32))
        self.general = _mlp(2 * (LEXICAL_FEATURES + _SEMANTIC_FEATURES), 64, 0.1)
        self.specific = _mlp(2 * (LEXICAL_FEATURES + _SEMANTIC_FEATURES) + 64, 96, 0.2)

    def forward(self, shortlist: Shortlist) -> Tensor:
        """Two opinions, [2, sentences]. The first ignores subject matter, so it travels better to new domains."""
        scale = shortlist.vectors.shape[1] ** 0.5
        sentences, topic = self.sentence(shortlist.vectors * scale), self.topic(shortlist.topic * scale)
        content = torch.cat([shortlist.features, sentences, sentences * topic], 1)
        return torch.stack([self.general(shortlist.features), self.specific(content)])


class SentenceRanker(TextModel):
    def __init__(self, encoder_config: dict[str, Any], vocabulary: str) -> None:
        super().__init__(encoder_config, vocabulary)
        self.glosses: dict[str, str] = encoder_config.get("glosses", {})
        self.first_pass = _mlp(2 * LEXICAL_FEATURES, 48, 0.1)
        self.head = SalienceHead(self.width)
        self.term_head = TermHead(self.width)

    @torch.no_grad()
    def choose(self, cluster: Cluster, topic: Topic, budget: Budget) -> list[Pick]:
        """The sentences to read, best first; none if the cluster does not cover the topic."""
        topic = glossed(topic, self.glosses, self.lexicon, cluster.vocabulary)
        shortlist = self.shortlist(cluster, topic)
        relevant = on_topic(cluster, topic, shortlist.rows, shortlist.vectors.numpy(), shortlist.keywords.numpy())
        if not relevant.any():
            return []
        scored = self.scored(shortlist)
        terms = find_terms(cluster, topic, scored, self.look_up)
        (odds,) = self.term_head(terms, torch.tensor([_CORE_SHARE * budget.longest]))
        return select(cluster, scored, relevant, Coverage(terms.occurrences, odds), budget)

    @torch.no_grad()
    def scored(self, shortlist: Shortlist) -> Scored:
        return Scored(shortlist.rows, self.head(shortlist).mean(0).numpy(), shortlist.vectors, shortlist.topic)

    @torch.no_grad()
    def shortlist(self, cluster: Cluster, topic: Topic) -> Shortlist:
        lexical = with_standardized(lexical_features(cluster, topic))
        first_scores = self.first_pass(lexical)
        rows = _shortlisted(cluster, first_scores.numpy(), topic_coverage(cluster, topic))
        known = cast(dict[str, Tensor], cluster.memo.setdefault("vectors", {}))
        if len(known) > _REMEMBERED_VECTORS:
            known.clear()
        texts = [cluster.sentences[row].text for row in rows] + list(topic.keywords)
        if missing := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(missing, self.embed(missing), strict=True))
        vectors, keywords = torch.stack([known[text] for text in texts]).split([len(rows), len(topic.keywords)])
        topic_vector = normalize(torch.tensor(topic.weights) @ keywords, dim=0)  # Eq. 31
        semantic = _semantic_features(cluster, rows, vectors, topic_vector, first_scores[rows])
        return Shortlist(
            rows, torch.cat([lexical[rows], with_standardized(semantic)], 1), vectors, topic_vector, keywords
        )

    @torch.no_grad()
    def look_up(self, spellings: Sequence[str]) -> tuple[list[list[int]], Tensor]:
        """Each word's pieces, and the mean of their embeddings."""
        pieces = [self.tokenizer.encode(word, add_special_tokens=False).ids or [0] for word in spellings]
        starts = torch.tensor([0, *accumulate(map(len, pieces))][:-1], dtype=torch.long)
        ids = torch.tensor(list(chain(*pieces)), dtype=torch.long)
        return pieces, normalize(embedding_bag(ids, self.encoder.get_input_embeddings().weight, starts), dim=1)

    def embed(self, texts: Sequence[str]) -> Tensor:
        states = self.token_states([self.tokenizer.encode(text).ids for text in texts])
        return normalize(torch.stack([tokens.mean(0) for tokens in states]), dim=1)


def with_standardized(features: Floats) -> Tensor:
    """Each feature as it is, and against the rest of its cluster."""
    return torch.from_numpy(np.hstack([features, standardized(features)]))


def _shortlisted(cluster: Cluster, scores: Floats, coverage: Floats) -> Integers:
    """Each document's best sentence and the closest matches with the topic, then the best of the rest."""
    eligible = stands_alone(cluster)
    order = np.flatnonzero(eligible)[np.argsort(-scores[eligible], kind="stable")]
    document_bests = np.sort(np.unique(cluster.document_of[order], return_index=True)[1])[:_SHORTLIST_DOCUMENTS]
    matches = np.argsort(-coverage[order], kind="stable")[:_SHORTLIST_MATCHES]
    rows: set[int] = set()
    alike: Counter[str] = Counter()
    length = 0
    for row in np.concatenate([order[matches], order[document_bests], order]).tolist():
        text = cluster.sentences[row].text
        # Thousands of lines from one template must not crowd out the one that differs.
        template = " ".join(word for word in content_words(text) if word.isalpha())
        if row not in rows and (alike[template] < _ALIKE_LIMIT or row in order[matches]):
            rows.add(row)
            alike[template] += 1
            if (length := length + count_words(text)) >= _SHORTLIST_WORDS:
                break
    return np.array(sorted(rows))


def _semantic_features(
    cluster: Cluster, rows: Integers, vectors: Tensor, topic: Tensor, first_scores: Tensor
) -> Floats:
    similarity = (vectors @ vectors.T).fill_diagonal_(0)
    documents, places = torch.from_numpy(cluster.document_of[rows]), torch.from_numpy(rows)
    same_document = documents[:, None] == documents
    to_topic = vectors @ topic

    def nearby(reach: float) -> Tensor:
        weights = (-(places[:, None] - places).abs() / reach).exp() * same_document
        return weights @ to_topic / weights.sum(1)

    columns = [
        to_topic,
        to_topic - to_topic.max(),
        nearby(2),
        nearby(12),
        similarity.mean(1),
        similarity.topk(min(5, len(rows))).values.mean(1),
        (similarity * ~same_document).topk(min(3, len(rows))).values.mean(1),
        (similarity * same_document).sum(1) / same_document.sum(1),
        similarity @ (10 * to_topic).softmax(0),
        similarity @ (2 * first_scores).softmax(0),
    ]
    return 3 * torch.stack(columns, 1).numpy()
