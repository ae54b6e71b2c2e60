"""The paper's paragraph ranker (Eq. 1-5), which the `paper` preset uses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from tomds.runtime.text_model import TextModel
from tomds.selection.aspects import is_broad
from tomds.selection.cluster import Cluster
from tomds.selection.features import topic_coverage
from tomds.selection.selection import Budget, Pick
from tomds.text.topic import Topic
from tomds.text.words import count_words

_HIDDEN = 256
_PARAGRAPH_TOKENS = 150
_SHORTLIST_PARAGRAPHS = 200


class LstmRanker(TextModel):
    """Its encoder has no layers: it only lends its word embeddings."""

    def __init__(self, encoder_config: dict[str, Any], vocabulary: str) -> None:
        super().__init__(encoder_config, vocabulary)
        self.topic_lstm = nn.LSTM(self.width, _HIDDEN, batch_first=True)
        self.paragraph_lstm = nn.LSTM(self.width, _HIDDEN, batch_first=True)
        self.match = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * _HIDDEN, _HIDDEN), nn.Tanh())
        self.score = nn.Sequential(nn.Dropout(0.2), nn.Linear(_HIDDEN, 1))

    def forward(self, topic_ids: Tensor, paragraph_ids: Tensor, labels: Tensor | None = None) -> dict[str, Tensor]:
        """Ids are padded on the right with zeros. Eq. 5's score is the sigmoid of the logits."""
        topic_states, _ = self.topic_lstm(self._embed(topic_ids))
        topic = topic_states[torch.arange(len(topic_ids)), (topic_ids != 0).sum(1) - 1]  # Eq. 1
        tokens, _ = self.paragraph_lstm(self._embed(paragraph_ids))  # Eq. 2
        matched = self.match(torch.cat([tokens, topic[:, None].expand_as(tokens)], -1))  # Eq. 3
        logits = self.score(matched.masked_fill((paragraph_ids == 0)[..., None], -1).amax(1))[:, 0]  # Eq. 4
        if labels is None:
            return {"logits": logits}
        return {"loss": binary_cross_entropy_with_logits(logits, labels), "logits": logits}

    def padded_ids(self, texts: Sequence[str]) -> Tensor:
        ids = [torch.tensor(self.tokenizer.encode(text).ids[:_PARAGRAPH_TOKENS]) for text in texts]
        return pad_sequence(ids, batch_first=True)

    @torch.no_grad()
    def choose(self, cluster: Cluster, topic: Topic, budget: Budget) -> list[Pick]:
        """Whole paragraphs by score; none if the topic names a subject and no word of it occurs."""
        coverage = np.bincount(cluster.paragraph_of, topic_coverage(cluster, topic))
        if not (is_broad(topic) or coverage.any()):
            return []
        shortlist = np.argsort(-coverage, kind="stable")[:_SHORTLIST_PARAGRAPHS]
        paragraphs = self.padded_ids([cluster.paragraphs[index].text for index in shortlist])
        scores = self(self.padded_ids([topic.text] * len(shortlist)), paragraphs)["logits"].sigmoid()
        picks, length = [], 0
        for best in scores.argsort(descending=True, stable=True).tolist():
            for row in np.flatnonzero(cluster.paragraph_of == shortlist[best]).tolist():
                picks.append(Pick(row, float(scores[best])))
                if (length := length + count_words(cluster.sentences[row].text)) >= budget.words:
                    return picks
        return picks

    def _embed(self, ids: Tensor) -> Tensor:
        return self.encoder.embeddings.LayerNorm(self.encoder.embeddings.word_embeddings(ids))
