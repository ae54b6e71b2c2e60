"""From a cluster and a topic to the points worth making, or to none if nothing answers the topic."""

from collections.abc import Iterator

import numpy as np
import torch

from tomds.selection.cluster import Cluster
from tomds.selection.points import Point, with_antecedents
from tomds.selection.ranker import SHORTLIST_WORDS, SentenceRanker
from tomds.selection.selector import Selector
from tomds.text.topic import Topic

_FEWEST_WORDS = 300  # that are read for each keyword
_MOST_NEEDED = 2


def plan(cluster: Cluster, topic: Topic, ranker: SentenceRanker, selector: Selector) -> list[Point]:
    """Best first. Each keyword is asked by itself, and its points count as its weight does."""
    words = max(SHORTLIST_WORDS // max(len(topic.keywords), 1), _FEWEST_WORDS)
    points = [
        point
        for keyword, weight in list(zip(topic.keywords, topic.weights, strict=True)) or [("", 1.0)]
        for point in _points(cluster, keyword, weight / max(topic.weights, default=1.0), words, ranker, selector)
    ]
    best: dict[int, Point] = {}
    for point in sorted(points, key=lambda point: -point.score):
        best.setdefault(point.row, point)
    return list(best.values())


@torch.no_grad()
def _points(
    cluster: Cluster, keyword: str, weight: float, words: int, ranker: SentenceRanker, selector: Selector
) -> Iterator[Point]:
    candidates = selector.candidates(cluster, keyword, ranker.shortlist(cluster, Topic.parse(keyword), words))
    cited, opens, needs, joins, answered = (each.sigmoid().numpy() for each in selector.planner(candidates))
    if keyword and answered < 0.5:
        return
    rows, relevance = candidates.rows.tolist(), candidates.verdicts[:, 1].sigmoid().tolist()
    # A heading reaches a summary as the context of what stands under it, unless nothing does.
    is_statement = np.array([not cluster.is_label(row) for row in rows])
    for index in np.flatnonzero(is_statement if is_statement.any() else ~is_statement):
        others = [other for other in np.argsort(-needs[index]) if other != index and is_statement[other]]
        needed = [rows[other] for other in others[:_MOST_NEEDED] if needs[index, other] > 0.5]
        yield Point(
            rows[index],
            with_antecedents(cluster, [rows[index], *needed]),
            weight * float(cited[index]),
            relevance[index],
            weight * float(opens[index]),
            dict(zip(rows, joins[index].tolist(), strict=True)),
        )
