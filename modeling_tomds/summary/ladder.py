"""The ladder: a written sentence that the checker doubts gives way to a light edit, and that to the quotation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tomds.summary.assignments import Assignment, Task, rows_before
from tomds.summary.checker import Checker
from tomds.summary.citing import cite, supports
from tomds.summary.composition import Claim, Fits, Group, Rewrites
from tomds.summary.drafting import Draft
from tomds.summary.reader import Reading
from tomds.text.sentences import is_finished

Write = Callable[[list[Assignment]], list[str]]  # a sentence for each, empty if the writer could not finish it


class Thresholds(NamedTuple):
    """The least support with which each kind of sentence stands."""

    written: float
    edited: float


class Job(NamedTuple):
    reading: Reading
    words: int  # the length to aim for
    fits: Fits


class _Attempt(NamedTuple):
    reading: Reading
    rows: Group
    given: Assignment
    found: Rewrites  # its job's


def climb(
    jobs: Sequence[Job], task: Task, write: Write, checker: Callable[[], Checker], thresholds: Thresholds | None
) -> list[Rewrites]:
    """Each rung is one batch for all jobs. `task` is the highest; without thresholds, every sentence stands."""
    drafts = [Draft.ahead(job.reading, job.words) for job in jobs]
    rewrites: list[Rewrites] = [{} for _ in jobs]
    rungs: list[Task] = ["fuse", "edit"] if task == "fuse" else ["edit"]
    for rung in rungs:
        attempts = [
            _Attempt(draft.reading, rows, draft.assignment(rung, rows), found)
            for draft, found in zip(drafts, rewrites, strict=True)
            # A row is also written alone, since the rest of its group may not fit.
            for rows in dict.fromkeys([*draft.groups(rung), *draft.groups("edit")])
            if not any(set(rows) <= set(group) for group in found)
        ]
        written = zip(attempts, write([attempt.given for attempt in attempts]) if attempts else [], strict=True)
        least = None if thresholds is None else thresholds.written if rung == "fuse" else thresholds.edited
        for attempt, claim in _standing(written, checker, least):
            attempt.found[attempt.rows] = claim
    return rewrites


def _standing(
    written: Iterable[tuple[_Attempt, str]], checker: Callable[[], Checker], least: float | None
) -> Iterator[tuple[_Attempt, Claim]]:
    unchecked = []
    for attempt, text in written:
        cluster, rows = attempt.reading.cluster, attempt.rows
        cited = cite(text, cluster, [*rows_before(cluster, rows[0]), *rows], first=rows[0])
        claim = Claim(text, cited, "edited" if attempt.given.task == "edit" else "written", None)
        if attempt.given.is_quoted_by(text):
            yield attempt, Claim(cluster.sentences[rows[0]].text, rows, "quoted", 1.0)
        elif text and least is None:
            yield attempt, claim
        # A source that the sentence passed over may be the one that limits the others.
        elif least is not None and is_finished(text) and set(rows) <= set(cited):
            unchecked.append((attempt, claim))
    if unchecked and least is not None:
        scores = supports(checker(), [(attempt.given.evidence, claim.text) for attempt, claim in unchecked])
        for (attempt, claim), support in zip(unchecked, scores, strict=True):
            if support >= least:
                yield attempt, claim._replace(support=support)
