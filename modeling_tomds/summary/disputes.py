"""Sentences that answer one point differently, and which of them is the latest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tomds.selection.cluster import Cluster
from tomds.selection.points import Point, with_antecedents


class Dispute(NamedTuple):
    rows: tuple[int, ...]  # the latest first, if one is
    has_latest: bool


def latest_first(cluster: Cluster, rows: Sequence[int]) -> list[int]:
    return sorted(rows, key=lambda row: -sum(_follows(cluster, row, other) for other in rows))


def as_last_said(cluster: Cluster, point: Point, same: set[int]) -> tuple[Point, set[int]]:
    """A view is as recent as the last sentence that holds it, so that one stands for the others."""
    newest, *older = latest_first(cluster, [point.row, *sorted(same)])
    return point if newest == point.row else replace(point, row=newest, rows=(newest,)), set(older)


def with_dispute(cluster: Cluster, disputes: Sequence[Dispute], rows: list[int]) -> list[Dispute]:
    """Disputes that share a version are one."""
    apart = [dispute for dispute in disputes if set(rows).isdisjoint(dispute.rows)]
    known = [row for dispute in disputes if dispute not in apart for row in dispute.rows]
    first, *rest = latest_first(cluster, list(dict.fromkeys(known + rows)))
    return [*apart, Dispute((first, *rest), all(_follows(cluster, first, other) for other in rest))]


def with_all_sides(cluster: Cluster, point: Point, disputes: Sequence[Dispute]) -> Point:
    """Only the latest version may stand alone."""
    sides = [row for rows, has_latest in disputes if set(point.rows) & set(rows[has_latest:]) for row in rows]
    return replace(point, rows=with_antecedents(cluster, [*point.rows, *sides])) if sides else point


def _follows(cluster: Cluster, row: int, other: int) -> bool:
    """Whether it is dated after the other, or is the reply that quotes it."""
    ours, theirs = cluster.sentences[row].context, cluster.sentences[other].context
    if cluster.document_of[row] == cluster.document_of[other] and ours.quote_depth != theirs.quote_depth:
        return ours.quote_depth < theirs.quote_depth
    return bool(theirs.date) and ours.date > theirs.date and not ours.date.startswith(theirs.date)
