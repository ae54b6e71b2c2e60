"""The paper's paragraph ranker (Eq. 1-5), which the `paper` preset uses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from tomds.runtime.text_model import TextModel
from tomds.selection.cluster import Cluster
from tomds.selection.matching import topic_match
from tomds.selection.points import Point, with_antecedents
from tomds.text.topic import Topic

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
    def plan(self, cluster: Cluster, topic: Topic, words: int) -> list[Point]:
        """Whole paragraphs by score, until they hold `words`. The paper's ranker refuses no topic."""
        match = np.bincount(cluster.paragraph_of, topic_match(cluster, topic, self).shares)
        shortlist = np.argsort(-match, kind="stable")[:_SHORTLIST_PARAGRAPHS]
        paragraphs = self.padded_ids([cluster.paragraphs[index].text for index in shortlist])
        scores = self(self.padded_ids([topic.text] * len(shortlist)), paragraphs)["logits"].sigmoid()
        points, length = [], 0
        for best in scores.argsort(descending=True, stable=True).tolist():
            for row in np.flatnonzero(cluster.paragraph_of == shortlist[best]).tolist():
                points.append(Point(row, with_antecedents(cluster, [row]), float(scores[best]), float(scores[best])))
                if (length := length + cluster.lengths[row]) >= words:
                    return points
        return points

    def _embed(self, ids: Tensor) -> Tensor:
        return self.encoder.embeddings.LayerNorm(self.encoder.embeddings.word_embeddings(ids))
