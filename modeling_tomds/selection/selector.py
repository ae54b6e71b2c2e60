"""The selector: a cross-encoder that reads the topic with each sentence, its context and its neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from tomds.runtime.deberta import DebertaTextModel
from tomds.selection.cluster import Cluster
from tomds.selection.planner import SENTENCE_WIDTH, VERDICTS, Candidates, Planner, candidates_of
from tomds.selection.ranker import Shortlist

_WINDOW_TOKENS = 160
_TOPIC_TOKENS = 48
_CONTEXT_TOKENS = 32  # of each title, heading or lead-in
_SENTENCE_TOKENS = 120
_OPENINGS = {"heading": "#", "item": "-"}


class Window(NamedTuple):
    """`[CLS] topic [SEP] text [SEP]`, where the text is a stretch of one document."""

    ids: list[int]
    rows: list[int]
    spans: list[tuple[int, int]]  # each sentence's tokens
    headings: dict[str, tuple[int, int]]  # and those of each title, heading or question that the sentences stand under


class Judgement(NamedTuple):
    """Of some windows, in their order."""

    vectors: Tensor  # of the sentences
    verdicts: Tensor  # [sentences, VERDICTS]
    headings: Tensor  # the log odds that what stands under each would be misread without it


class Selector(DebertaTextModel):
    def __init__(self, encoder_config: dict[str, Any], vocabulary: str) -> None:
        super().__init__(encoder_config, vocabulary)
        self.sentence = nn.Sequential(nn.Linear(2 * self.width, SENTENCE_WIDTH), nn.GELU())
        self.verdicts = nn.Linear(SENTENCE_WIDTH, VERDICTS)
        self.heading = nn.Linear(2 * self.width, 1)
        self.planner = Planner(self.width)

    def forward(self, windows: Sequence[Window]) -> Judgement:
        sentences, headings = [], [torch.empty(0, 2 * self.width)]
        for window, states in zip(windows, self.token_states([window.ids for window in windows]), strict=True):
            pooled = _pooled(states, [*window.spans, *window.headings.values()])
            sentences.append(pooled[: len(window.spans)])
            headings.append(pooled[len(window.spans) :])
        vectors = self.sentence(torch.cat(sentences))
        return Judgement(vectors, self.verdicts(vectors), self.heading(torch.cat(headings))[:, 0])

    @torch.no_grad()
    def candidates(self, cluster: Cluster, topic: str, shortlist: Shortlist) -> Candidates:
        windows = self.windows(cluster, topic, shortlist.rows.tolist())
        vectors, verdicts, needed = self(windows)
        headings: dict[int, dict[str, float]] = {}
        chances = iter(needed.sigmoid().tolist())
        for window in windows:
            known = headings.setdefault(cluster.sentences[window.rows[0]].document, {})
            known.update({heading: max(next(chances), known.get(heading, 0.0)) for heading in window.headings})
        embeddings = self.encoder.embeddings
        tokens = embeddings.LayerNorm(embeddings.word_embeddings(torch.tensor(self._topic_ids(topic))))
        return candidates_of(cluster, shortlist, vectors, verdicts, tokens, headings)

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
        shown: dict[str, tuple[int, int]] = {}
        room = self.encoder.config.max_position_embeddings - 1

        def add(text: str, most: int) -> tuple[int, int]:
            start = len(ids)
            ids.extend(self._ids(cluster, text, most) or opening[-1:])
            return min(start, room - 1), min(len(ids), room)

        for place, row in enumerate(rows):
            sentence = cluster.sentences[row]
            if not place or rows[place - 1] != row - 1 or cluster.paragraph_of[row - 1] != cluster.paragraph_of[row]:
                ids += opening[-1:] if place else []
                for part in replace(sentence.context, speaker="").parts:
                    shown[part] = shown.get(part) or add(f"# {part}", _CONTEXT_TOKENS)
                speaker = sentence.context.speaker
                if label := f"{speaker}:" if speaker else _OPENINGS.get(sentence.form, ""):
                    add(label, _CONTEXT_TOKENS)
            spans.append(add(sentence.text, _SENTENCE_TOKENS))
            shown[sentence.text] = spans[-1]
        above = (heading for row in rows for heading in cluster.sentences[row].context.above if heading in shown)
        return Window([*ids[:room], opening[-1]], rows, spans, {heading: shown[heading] for heading in above})

    def _ids(self, cluster: Cluster, text: str, most: int) -> list[int]:
        known = cluster.memo.setdefault("selector_ids", {})
        if text not in known:
            known[text] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return known[text][:most]


def _pooled(states: Tensor, spans: list[tuple[int, int]]) -> Tensor:
    """The mean of each span's states, beside the window's first."""
    starts, ends = torch.tensor(spans).T[:, :, None]
    places = torch.arange(len(states))
    means = (((starts <= places) & (places < ends)) / (ends - starts)) @ states
    return torch.cat([means, states[:1].expand_as(means)], 1).float()
