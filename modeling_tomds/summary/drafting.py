"""Which sentences a writer is asked for: the plan's points, in groups that one sentence can say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from tomds.selection.points import Point
from tomds.summary.assignments import Assignment, Task, assignment
from tomds.summary.citing import MOST_SOURCES
from tomds.summary.composition import Group
from tomds.summary.ordering import arranged
from tomds.summary.reader import Reading

_ROOM_FROM_WRITING = 1.3  # source words for each word of the limit
_LONG_SENTENCE = 30  # words; a longer one usually comes out no longer than this
_GROUP_WORDS, _GROUP_REACH = 65, 3  # as in the writer's training


@dataclass
class Draft:
    reading: Reading
    words: int
    points: Sequence[Point]
    certain: Sequence[Point]  # those of them that will fit, however they are written

    @classmethod
    def ahead(cls, reading: Reading, words: int) -> Self:
        """More than will fit, since no one knows yet how short each sentence will be."""
        points = _within(reading, reading.points, _ROOM_FROM_WRITING * words)
        return cls(reading, words, points, _within(reading, points, 0.8 * words))

    @cached_property
    def rows(self) -> list[int]:
        return arranged(self.reading.cluster, self.points, self.reading.comparison.disputes) if self.points else []

    def groups(self, task: Task) -> list[Group]:
        """The rows behind each sentence, in a summary's order. A light edit has one."""
        groups: list[Group] = []
        for row in self.rows:
            if task == "fuse" and groups and self._belongs(row, groups[-1]):
                groups[-1] += (row,)
            else:
                groups.append((row,))
        return groups

    def assignment(self, task: Task, rows: Group) -> Assignment:
        cluster, certain = self.reading.cluster, {row for point in self.certain for row in point.rows}
        if task == "edit":
            return assignment(task, self.reading.topic, cluster, rows)
        after = next((row for row in reversed(self.rows[: self.rows.index(rows[0])]) if row in certain), None)
        given = assignment(task, self.reading.topic, cluster, rows, after)
        is_too_long = cluster.lengths[list(rows)].sum() > self.words
        return given._replace(max_words=min(self.words, _LONG_SENTENCE)) if is_too_long else given

    def _belongs(self, row: int, group: Group) -> bool:
        cluster, members = self.reading.cluster, [*group, row]
        ours, theirs = cluster.sentences[row], cluster.sentences[group[-1]]
        if (
            (ours.document, ours.context.sections) != (theirs.document, theirs.context.sections)
            or row < group[-1]
            or len(members) > MOST_SOURCES
            or cluster.lengths[members].sum() > _GROUP_WORDS
            or self.reading.comparison.is_disputed(members)
        ):
            return False
        is_same_list = ours.form != "prose" and ours.context.lead_in and ours.context == theirs.context
        is_joined = any(point.joins.get(group[-1], 0) > 0.5 for point in self.points if point.row == row)
        return bool(is_same_list) or (is_joined and row - group[-1] <= _GROUP_REACH)


def _within(reading: Reading, points: Sequence[Point], words: float) -> list[Point]:
    """The best point, and the next best that leave the whole within about so many words."""
    kept: list[Point] = []
    for point in points:
        rows = list({row for each in (*kept, point) for row in each.rows})
        if not kept or reading.cluster.lengths[rows].clip(max=_LONG_SENTENCE).sum() <= words:
            kept.append(point)
    return kept
