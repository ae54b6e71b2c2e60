"""The selector: a cross-encoder that reads the topic with each sentence, its context and its neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from tomds.runtime.text_model import TextModel
from tomds.selection.cluster import Cluster
from tomds.selection.planner import SENTENCE_WIDTH, Candidates, Planner, candidates_of
from tomds.selection.ranker import Shortlist

_WINDOW_TOKENS = 200
_TOPIC_TOKENS = 48
_CONTEXT_TOKENS = 32  # of each title, heading or lead-in
_SENTENCE_TOKENS = 120
_OPENINGS = {"heading": "#", "item": "-"}


class Window(NamedTuple):
    """`[CLS] topic [SEP] text [SEP]`, where the text is a stretch of one document."""

    ids: list[int]
    rows: list[int]
    spans: list[tuple[int, int]]  # each sentence's tokens


class Selector(TextModel):
    def __init__(self, encoder_config: dict[str, Any], vocabulary: str) -> None:
        super().__init__(encoder_config, vocabulary)
        self.sentence = nn.Sequential(nn.Linear(2 * self.width, SENTENCE_WIDTH), nn.GELU())
        self.verdicts = nn.Linear(SENTENCE_WIDTH, 2)
        self.planner = Planner(self.width)

    def forward(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        """Each sentence's vector, and the log odds that a good summary cites it and that it answers the topic."""
        pooled = [
            torch.cat([states[start:end].mean(0), states[0]])
            for window, states in zip(windows, self.token_states([window.ids for window in windows]), strict=True)
            for start, end in window.spans
        ]
        vectors = self.sentence(torch.stack(pooled))
        return vectors, self.verdicts(vectors)

    @torch.no_grad()
    def candidates(self, cluster: Cluster, topic: str, shortlist: Shortlist) -> Candidates:
        vectors, verdicts = self(self.windows(cluster, topic, shortlist.rows.tolist()))
        embeddings = self.encoder.embeddings
        tokens = embeddings.LayerNorm(embeddings.word_embeddings(torch.tensor(self._topic_ids(topic))))
        return candidates_of(cluster, shortlist, vectors, verdicts, tokens)

    def _topic_ids(self, topic: str) -> list[int]:
        *ids, closing = self.tokenizer.encode(topic).ids
        return [*ids[:_TOPIC_TOKENS], closing]

    def windows(self, cluster: Cluster, topic: str, rows: Sequence[int]) -> list[Window]:
        opening = self._topic_ids(topic)
        return [self._window(cluster, opening, stretch) for stretch in self._stretches(cluster, rows)]

    def _stretches(self, cluster: Cluster, rows: Sequence[int]) -> Iterator[list[int]]:
        """Each document's rows, in parts of about equal size."""
        documents: dict[int, list[int]] = {}
        for row in rows:
            documents.setdefault(cluster.document_of[row], []).append(row)
        for members in documents.values():
            sizes = [len(self._ids(cluster, cluster.sentences[row].text, _SENTENCE_TOKENS)) + 2 for row in members]
            share = sum(sizes) / -(-sum(sizes) // _WINDOW_TOKENS)
            parts: dict[int, list[int]] = {}
            passed = 0
            for row, size in zip(members, sizes, strict=True):
                parts.setdefault(int((passed + size / 2) // share), []).append(row)
                passed += size
            yield from parts.values()

    def _window(self, cluster: Cluster, opening: list[int], rows: list[int]) -> Window:
        ids, spans = list(opening), []
        shown: set[str] = set()
        room = self.encoder.config.max_position_embeddings - 1
        for place, row in enumerate(rows):
            sentence, before = cluster.sentences[row], []
            if not place or rows[place - 1] != row - 1 or cluster.paragraph_of[row - 1] != cluster.paragraph_of[row]:
                before = opening[-1:] if place else []
                for part in replace(sentence.context, speaker="").parts:
                    before += [] if part in shown else self._ids(cluster, f"# {part}", _CONTEXT_TOKENS)
                    shown.add(part)
                speaker = sentence.context.speaker
                label = f"{speaker}:" if speaker else _OPENINGS.get(sentence.form, "")
                before += self._ids(cluster, label, _CONTEXT_TOKENS)
            shown.add(sentence.text)
            ids += before
            start = len(ids)
            ids += self._ids(cluster, sentence.text, _SENTENCE_TOKENS) or opening[-1:]
            spans.append((min(start, room - 1), min(len(ids), room)))
        return Window([*ids[:room], opening[-1]], rows, spans)

    def _ids(self, cluster: Cluster, text: str, most: int) -> list[int]:
        known = cluster.memo.setdefault("selector_ids", {})
        if text not in known:
            known[text] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return known[text][:most]
