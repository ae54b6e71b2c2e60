"""Top-down tree building over a row of leaves (Eq. 11-13)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from tomds.discourse.rst import NUCLEARITIES, RELATIONS, Split, Tree

_SIZE_BUCKETS = 6


class TopDownSplitter(nn.Module):
    """Scores each place to split a span from the two leaves beside it and the spans on its left and right.

    The spans are averaged where the paper sums them, and their sizes are given apart, so that a long span cannot
    swamp the leaves.
    """

    def __init__(self, leaf_width: int, width: int = 128) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(0.2), nn.Linear(leaf_width, width), nn.LayerNorm(width))
        self.context = nn.GRU(width, width // 2, bidirectional=True)
        self.sizes = nn.Embedding(_SIZE_BUCKETS**2, width // 4)
        self.mlp = nn.Sequential(nn.Dropout(0.2), nn.Linear(6 * width + width // 4, 2 * width), nn.ReLU())
        self.scores = nn.Linear(2 * width, 1 + len(NUCLEARITIES) + len(RELATIONS))

    def parse(self, leaves: Tensor) -> Tree:
        tree: Tree = []
        states = self._in_context(leaves) if len(leaves) > 1 else leaves
        spans = [(0, len(leaves))]
        while spans := [(start, end) for start, end in spans if end - start > 1]:
            level = []
            for (start, end), (place, nuclearity, relation) in zip(spans, self._score(states, spans), strict=True):
                best = int(place.argmax())
                labels = NUCLEARITIES[nuclearity[best].argmax()], RELATIONS[relation[best].argmax()]
                level.append(Split(start, start + 1 + best, end, *labels))
            tree += level
            spans = [span for split in level for span in ((split.start, split.middle), (split.middle, split.end))]
        return tree

    def loss(self, leaves: Tensor, tree: Tree) -> Tensor:
        """The summed loss of the gold tree's decisions."""
        total = leaves.new_zeros(())
        if not tree:
            return total
        scores = self._score(self._in_context(leaves), [(split.start, split.end) for split in tree])
        for split, (place, nuclearity, relation) in zip(tree, scores, strict=True):
            gold = split.middle - split.start - 1
            total = total + cross_entropy(place, torch.tensor(gold))
            total = total + cross_entropy(nuclearity[gold], torch.tensor(NUCLEARITIES.index(split.nuclearity)))
            total = total + cross_entropy(relation[gold], torch.tensor(RELATIONS.index(split.relation)))
        return total

    def _in_context(self, leaves: Tensor) -> Tensor:
        states = self.project(leaves)
        return states + self.context(states)[0]

    def _score(self, states: Tensor, spans: list[tuple[int, int]]) -> list[tuple[Tensor, Tensor, Tensor]]:
        """For each span, the place, nuclearity and relation scores of every way to split it."""
        start, middle, end = torch.tensor([(s, m, e) for s, e in spans for m in range(s + 1, e)]).T
        sums = torch.cat([torch.zeros_like(states[:1]), states.cumsum(0)])
        left, right = middle - start, end - middle
        buckets = torch.stack([left, right]).log2().ceil().long().clamp(max=_SIZE_BUCKETS - 1)
        features = [
            states[middle - 1],
            states[middle],
            (sums[middle] - sums[start]) / left[:, None],
            (sums[end] - sums[middle]) / right[:, None],
            states[start],
            states[end - 1],
            self.sizes(buckets[0] * _SIZE_BUCKETS + buckets[1]),
        ]
        scores = self.scores(self.mlp(torch.cat(features, -1))).split([e - s - 1 for s, e in spans])
        labels = 1 + len(NUCLEARITIES)
        return [(rows[:, 0], rows[:, 1:labels], rows[:, labels:]) for rows in scores]
