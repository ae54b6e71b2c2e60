"""From a cluster and a topic to the points worth making, or to none if nothing answers the topic."""

from collections.abc import Iterator

import numpy as np
import torch

from tomds.selection.cluster import Cluster, Floats
from tomds.selection.planner import ANSWERS
from tomds.selection.points import Point, with_antecedents
from tomds.selection.ranker import SHORTLIST_WORDS, SentenceRanker
from tomds.selection.selector import Selector
from tomds.text.dialogue import needs_its_question
from tomds.text.pronouns import leans_back
from tomds.text.topic import Topic

_FEWEST_WORDS = 300  # that are read for each keyword
_MOST_NEEDED = 2
_NEEDED = 0.35  # a missing qualifier costs more than a needless sentence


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
    shortlist = ranker.shortlist(cluster, Topic.parse(keyword), words)
    candidates = selector.candidates(cluster, keyword, shortlist)
    cited, opens, needs, joins, answered = (each.sigmoid().numpy() for each in selector.planner(candidates))
    if keyword and answered < 0.5:
        return
    rows, relevance = candidates.rows.tolist(), candidates.verdicts[:, ANSWERS].sigmoid().tolist()
    if keyword and (reply := _bare_reply(cluster, rows, shortlist.match.shares)) is not None:
        cited[reply], relevance[reply] = cited.max(), max(relevance)
    chances = dict(zip(rows, cited.tolist(), strict=True))
    # A heading reaches a summary as the context of what stands under it, unless nothing does.
    is_statement = np.array([not cluster.is_label(row) for row in rows])
    for index in np.flatnonzero(is_statement if is_statement.any() else ~is_statement).tolist():
        needed = _needed(cluster, rows, index, needs[index] * is_statement, cited * is_statement)
        members = with_antecedents(cluster, [rows[index], *needed])
        # What must be said with it, and is not worth saying for itself, makes a point dearer.
        worth = [min(chances.get(row, 0.0), cited[index]) for row in members]
        mean_worth = np.average(worth, weights=cluster.lengths[list(members)])
        yield Point(
            rows[index],
            members,
            weight * float(np.sqrt(cited[index] * mean_worth)),
            relevance[index],
            weight * float(opens[index]),
            dict(zip(rows, joins[index].tolist(), strict=True)),
            candidates.headings.get(cluster.sentences[rows[index]].document, {}),
        )


def _bare_reply(cluster: Cluster, rows: list[int], match: Floats) -> int | None:
    """A reply such as "No." has no words for the selector to go by. It is the answer if its question matches best."""
    best = int(match[rows].argmax())
    if best + 1 == len(rows) or match[rows[best]] < 0.5:
        return None
    asked, reply = cluster.sentences[rows[best]], cluster.sentences[rows[best + 1]]
    return best + 1 if reply.context.question == asked.text and needs_its_question(reply.text) else None


def _needed(cluster: Cluster, rows: list[int], index: int, needs: Floats, cited: Floats) -> list[int]:
    """The candidates that this one would be misread without."""
    sentence, order = cluster.sentences[rows[index]], [other for other in np.argsort(-needs) if other != index]
    needed = [other for other in order[:_MOST_NEEDED] if needs[other] > _NEEDED]
    own = [other for other in order if cluster.sentences[rows[other]].document == sentence.document and needs[other]]
    found = [rows[other] for other in needed]
    opens_paragraph = sentence is cluster.paragraphs[cluster.paragraph_of[rows[index]]].sentences[0]
    if leans_back(sentence.text) and opens_paragraph and not any(other < index and other in own for other in needed):
        found += _likeliest_antecedent(cluster, rows[index], [rows[other] for other in own])
    # A quoted mail may have been overturned by the reply above it.
    replies = [
        other for other in own if cluster.sentences[rows[other]].context.quote_depth < sentence.context.quote_depth
    ]
    return found + [rows[other] for other in sorted(replies, key=lambda other: -cited[other])[:_MOST_NEEDED]]


def _likeliest_antecedent(cluster: Cluster, row: int, ranked: list[int]) -> list[int]:
    """The planner's choice among the sentences before it, unless the nearest was not among those that it weighed."""
    if not row or cluster.document_of[row - 1] != cluster.document_of[row] or cluster.is_label(row - 1):
        return []
    earlier = [other for other in ranked if other < row]
    return earlier[:1] if row - 1 in earlier else [row - 1]
