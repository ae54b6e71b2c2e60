"""Across documents: which planned points repeat, agree with or contradict other sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tomds.selection.cluster import Cluster
from tomds.selection.points import Point, with_antecedents
from tomds.selection.ranker import SentenceRanker
from tomds.summary.checker import Verdict, framed
from tomds.summary.disputes import Dispute, as_last_said, latest_first, with_all_sides, with_dispute
from tomds.text.facts import Facts

# Cosines of sentence vectors. They decide which pairs are worth the checker's time, and how sure it must be.
_ALIKE_ACROSS_DOCUMENTS, _ALIKE_WITH_FIGURES, _ALIKE_IN_A_DOCUMENT = 0.62, 0.45, 0.78
_MAY_CORRECT, _RIVALS = 0.2, 2
_LEADING = 3  # points, whose closest match in another document is checked wherever the selector put it
_CHECKED_WORDS = 1500
_MOST_VERSIONS = 3
_COMMON_VIEW = 0.25  # a point's score grows as this power of the number of documents that make it

Judge = Callable[[list[tuple[str, str]]], list[Verdict]]  # so that the checker is loaded only if a pair needs it


@dataclass
class Comparison:
    points: list[Point] = field(default_factory=list)  # each said once, with all sides of its dispute
    agreeing: dict[int, set[int]] = field(default_factory=dict)  # for a row, the other rows that say the same
    disputes: list[Dispute] = field(default_factory=list)
    is_complete: bool = True

    def is_disputed(self, rows: Sequence[int]) -> bool:
        return any(row in dispute.rows for dispute in self.disputes for row in rows)


def compare(
    cluster: Cluster, wanted: Sequence[Point], others: Sequence[int], words: int, ranker: SentenceRanker, judge: Judge
) -> Comparison:
    """Goes down `wanted` until it has `words`. `others` are rows that may agree or conflict though not wanted."""
    planned = [point.row for point in wanted]
    matches = [match for row in planned[:_LEADING] for match in _closest_elsewhere(cluster, row)]
    pairs = _Pairs(cluster, list(dict.fromkeys([*planned, *others, *matches])), ranker, judge)
    found = Comparison()
    waiting, said, settled, left_out = list(wanted), set[int](), set[int](), set[int]()
    while waiting and (room := words - cluster.lengths[list(said)].sum()) > 0:
        points = pairs.unlike(waiting, room)
        for point, (same, conflicting) in zip(points, pairs.judge([point.row for point in points]), strict=True):
            settled.update([point.row, *same])
            disputed = {row for dispute in found.disputes for row in dispute.rows}
            if point.row not in disputed and (repeated := same & disputed):
                found.agreeing.setdefault(min(repeated), set()).add(point.row)
                continue
            versions = latest_first(cluster, [row for row in conflicting if row not in left_out])
            left_out.update(versions[_MOST_VERSIONS - 1 :])
            if versions := versions[: _MOST_VERSIONS - 1]:
                if point.row not in disputed:
                    point, same = as_last_said(cluster, point, same)
                found.disputes = with_dispute(cluster, found.disputes, [point.row, *versions])
            found.agreeing[point.row] = same
            rows = with_antecedents(cluster, [*(set(point.rows) - same), *versions])
            documents = len(agreeing_documents(cluster, [point.row, *same]))
            found.points.append(replace(point, rows=rows, score=point.score * documents**_COMMON_VIEW))
            said.update(rows)
        waiting = [point for point in waiting if point.row not in settled and point.row not in left_out]
    found.points = [with_all_sides(cluster, point, found.disputes) for point in found.points]
    found.points.sort(key=lambda point: -point.score)
    found.is_complete = pairs.words_left >= 0
    return found


def agreeing_documents(cluster: Cluster, rows: Sequence[int]) -> list[int]:
    return sorted({document for row in rows for document in cluster.holders(row)})


def _closest_elsewhere(cluster: Cluster, row: int) -> list[int]:
    """The statement of another document that shares most of its rare words, if one shares any."""
    words = cluster.unigrams
    weights = cluster.idf * np.isin(np.arange(len(cluster.idf)), words.terms[words.rows == row])
    shared = words.per_sentence(weights) / np.sqrt(cluster.lengths + 10)
    best = int(np.argmax(shared := shared * (cluster.document_of != cluster.document_of[row])))
    return [best] if shared[best] and not cluster.is_label(best) else []


class _Pairs:
    def __init__(self, cluster: Cluster, rows: list[int], ranker: SentenceRanker, judge: Judge) -> None:
        self.cluster, self._judge, self.rows = cluster, judge, np.array(rows)
        self.place = {row: place for place, row in enumerate(rows)}
        self.facts = {row: Facts.of(cluster.sentences[row].text) for row in rows}
        vectors = ranker.embed([cluster.sentences[row].text for row in rows])
        self.cosines = vectors @ vectors.T - 2 * np.eye(len(rows))
        documents, figures = cluster.document_of[rows], np.array([bool(self.facts[row].numbers) for row in rows])
        across = np.where(figures[:, None] & figures, _ALIKE_WITH_FIGURES, _ALIKE_ACROSS_DOCUMENTS)
        self.alike = self.cosines > np.where(documents[:, None] == documents, _ALIKE_IN_A_DOCUMENT, across)
        # What corrects the best point may share few words with it, and must not be missed.
        for place in range(min(_LEADING, len(rows))):
            least, most = (_ALIKE_WITH_FIGURES, 1) if place else (_MAY_CORRECT, _RIVALS)
            elsewhere = np.flatnonzero((documents != documents[place]) & (self.cosines[place] > least))
            self.alike[place, elsewhere[np.argsort(-self.cosines[place, elsewhere], kind="stable")[:most]]] = True
        self.words_left = _CHECKED_WORDS

    def unlike(self, points: Sequence[Point], words: int) -> list[Point]:
        """The best points that can be judged together, since none can turn out to repeat another."""
        chosen: list[Point] = []
        for point in points:
            if not any(self.alike[self.place[point.row], self.place[other.row]] for other in chosen):
                chosen.append(point)
            if (words := words - self.cluster.lengths[list(point.rows)].sum()) <= 0:
                break
        return chosen

    def judge(self, rows: Sequence[int]) -> list[tuple[set[int], list[int]]]:
        """For each row, those that say the same, and those that conflict with it."""
        found: dict[int, tuple[set[int], list[int]]] = {row: (set(), []) for row in rows}
        pairs = [(row, int(other)) for row in rows for other in self.rows[self.alike[self.place[row]]]]
        asked = []
        for row, other in sorted(pairs, key=lambda pair: -self.cosines[self.place[pair[0]], self.place[pair[1]]]):
            ours, theirs = (self.cluster.sentences[each].context.sense for each in (row, other))
            if self.facts[other].repeats(self.facts[row]) and ours == theirs:
                found[row][0].add(other)
            else:
                self.words_left -= self.cluster.lengths[[row, other]].sum()
                asked += [(row, other)] if self.words_left >= 0 else []
        self.alike[:, [self.place[row] for row in rows]] = False  # no pair is judged twice
        undecided = []
        for (row, other), verdict in self._verdicts(asked):
            if self._conflict(row, other, verdict):
                found[row][1].append(other)
            elif verdict.agrees and self.facts[other].numbers <= self.facts[row].numbers:
                found[row][0].add(other)
            elif self.cluster.lengths[other] > self.cluster.lengths[row] and self._is_close(row, other):
                undecided.append((other, row))
        # The checker often sees a conflict only if it reads the fuller statement first.
        for (other, row), verdict in self._verdicts(undecided):
            if self._conflict(other, row, verdict):
                found[row][1].append(other)
        return [found[row] for row in rows]

    def _verdicts(self, pairs: list[tuple[int, int]]) -> Iterable[tuple[tuple[int, int], Verdict]]:
        texts = [(self._framed(first), self._framed(second)) for first, second in pairs]
        return zip(pairs, self._judge(texts) if texts else [], strict=True)

    def _conflict(self, first: int, second: int, verdict: Verdict) -> bool:
        ours, theirs = (self.cluster.sentences[row].text for row in (first, second))
        return verdict.conflicts(ours, theirs, self._is_close(first, second))

    def _is_close(self, row: int, other: int) -> bool:
        return bool(self.cosines[self.place[row], self.place[other]] > _ALIKE_ACROSS_DOCUMENTS)

    def _framed(self, row: int) -> str:
        sentence = self.cluster.sentences[row]
        return framed([(sentence.context.text, sentence.text)])
