"""The ladder: a fused sentence that the checker doubts gives way to light edits, and those to quotations."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tomds.summary.assignments import Assignment, Task, assignment, rows_before
from tomds.summary.checker import Checker
from tomds.summary.citing import cite, supports
from tomds.summary.composition import Claim, Fits, Group, Rewrites, fitted, groups_of
from tomds.summary.reader import Reading
from tomds.text.sentences import finished, is_finished

Write = Callable[[list[Assignment]], list[str]]  # gives "" for a sentence that it could not finish


class Thresholds(NamedTuple):
    """The least support with which each kind of sentence stands."""

    fused: float
    edited: float


class Job(NamedTuple):
    reading: Reading
    words: int  # the length to aim for
    fits: Fits
    nearly_fits: Fits  # looser, since rewriting makes room for more


class _Attempt(NamedTuple):
    job: int
    rows: Group
    given: Assignment


def planned_groups(reading: Reading, fits: Fits, task: Task) -> list[Group]:
    """The rows behind each sentence to be written. A light edit has one."""
    groups = groups_of(reading, fitted(reading, fits))
    return groups if task == "fuse" else [(row,) for group in groups for row in group]


def climb(
    jobs: Sequence[Job], task: Task, write: Write, checker: Callable[[], Checker], thresholds: Thresholds | None
) -> list[Rewrites]:
    """All jobs' sentences are written as one batch. `task` is the highest rung; without thresholds, all stand."""
    attempts = []
    for index, (reading, *_, nearly_fits) in enumerate(jobs):
        groups = planned_groups(reading, nearly_fits, task)
        tasks: list[tuple[Task, Group]] = [("edit", (row,)) for group in groups for row in group]
        tasks += [("fuse", group) for group in groups if task == "fuse" and not _is_disputed(reading, group)]
        attempts += [
            _Attempt(index, rows, assignment(kind, reading.topic, reading.cluster, rows)) for kind, rows in tasks
        ]
    written = zip(attempts, write([attempt.given for attempt in attempts]) if attempts else [], strict=True)
    whole = [(attempt, text) for attempt, text in written if text]
    changed = [(attempt.given.evidence, text) for attempt, text in whole if not _is_quotation(attempt, text)]
    support = dict(zip(changed, supports(checker(), changed), strict=True)) if thresholds and changed else {}

    found = [Rewrites({}, {}) for _ in jobs]
    for attempt, text in whole:
        cluster, row = jobs[attempt.job].reading.cluster, attempt.rows[0]
        score = support.get((attempt.given.evidence, text))
        is_edit = attempt.given.task == "edit"
        if _is_quotation(attempt, text):
            found[attempt.job].edited.setdefault(row, Claim(cluster.sentences[row].text, (row,), "quoted", 1.0))
        elif thresholds and (
            (score or 0) < (thresholds.edited if is_edit else thresholds.fused) or not is_finished(text)
        ):
            continue
        elif is_edit:
            rows = cite(text, cluster, [*rows_before(cluster, row), row], first=row)
            found[attempt.job].edited[row] = Claim(text, rows, "edited", score)
        else:
            found[attempt.job].fused[attempt.rows] = Claim(text, attempt.rows, "written", score)
    return found


def _is_quotation(attempt: _Attempt, text: str) -> bool:
    return [finished(excerpt.text) for excerpt in attempt.given.excerpts] == [finished(text)]


def _is_disputed(reading: Reading, group: Group) -> bool:
    return any(row in dispute.rows for dispute in reading.comparison.disputes for row in group)
