"""The cheap first pass, which cuts any input down to what the selector can read."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from tomds.runtime.text_model import TextModel
from tomds.selection.cluster import Cluster, Floats, Integers
from tomds.selection.features import LEXICAL_FEATURES, lexical_features
from tomds.selection.matching import TopicMatch, topic_match
from tomds.text.facts import NEGATION
from tomds.text.topic import Topic
from tomds.text.words import content_words

SHORTLIST_WORDS = 2500

_CLOSEST_MATCHES = 12
_DOCUMENTS = 30
_WITH_NEIGHBOURS = 24
_ALIKE_LIMIT = 3


class Shortlist(NamedTuple):
    rows: Integers  # indices into the cluster's sentences, ascending
    features: Tensor
    match: TopicMatch


class SentenceRanker(TextModel):
    """Scores every sentence from word statistics. Its encoder tells which sentences say the same."""

    superseded = ("head.", "term_head.")  # in format 1, these did the selector's job

    def __init__(self, encoder_config: dict[str, Any], vocabulary: str) -> None:
        super().__init__(encoder_config, vocabulary)
        self.first_pass = nn.Sequential(
            nn.Linear(2 * LEXICAL_FEATURES, 48), nn.GELU(), nn.Dropout(0.1), nn.Linear(48, 1), nn.Flatten(0)
        )

    def every_sentence(self, cluster: Cluster, topic: Topic) -> Shortlist:
        match = topic_match(cluster, topic, self)
        features = torch.from_numpy(lexical_features(cluster, topic, match.shares))
        return Shortlist(np.arange(len(features)), features, match)

    @torch.no_grad()
    def shortlist(self, cluster: Cluster, topic: Topic, words: int = SHORTLIST_WORDS) -> Shortlist:
        whole = self.every_sentence(cluster, topic)
        if cluster.lengths.sum() <= words:
            return whole
        rows = _best_rows(cluster, self.first_pass(whole.features).numpy(), whole.match.shares, words)
        return Shortlist(rows, whole.features[rows], whole.match)

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Floats:
        states = self.token_states([self.tokenizer.encode(text).ids for text in texts])
        return normalize(torch.stack([tokens.mean(0) for tokens in states]), dim=1).numpy()


def _best_rows(cluster: Cluster, scores: Floats, match: Floats, words: int) -> Integers:
    """The closest matches with the topic and each document's best sentence, then the best of the rest."""
    order = np.argsort(-scores, kind="stable")
    matches = order[np.argsort(-match[order], kind="stable")[:_CLOSEST_MATCHES]]
    document_bests = order[np.sort(np.unique(cluster.document_of[order], return_index=True)[1])[:_DOCUMENTS]]
    rows: set[int] = set()
    alike: Counter[str] = Counter()
    length = 0
    for row in np.concatenate([matches, order[:_CLOSEST_MATCHES], document_bests, order]).tolist():
        if row in rows:
            continue
        # Thousands of lines from one template must not crowd out the one that differs.
        text = cluster.sentences[row].text
        template = " ".join([*filter(str.isalpha, content_words(text)), *NEGATION.findall(text.lower())])
        if alike[template] >= _ALIKE_LIMIT and row not in matches:
            continue
        alike[template] += 1
        # The sentence before may name its subject, and the one after may take it back.
        reach = int(alike.total() <= _WITH_NEIGHBOURS)
        for near in range(max(row - reach, 0), min(row + reach + 1, len(scores))):
            if near not in rows and cluster.document_of[near] == cluster.document_of[row]:
                rows.add(near)
                length += cluster.lengths[near]
        if length >= words:
            break
    return np.array(sorted(rows))
