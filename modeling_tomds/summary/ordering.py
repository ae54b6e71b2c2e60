"""The order in which a summary gives its sentences."""

from collections.abc import Sequence

from tomds.selection.cluster import Cluster
from tomds.selection.points import Point
from tomds.summary.disputes import Dispute


def arranged(cluster: Cluster, points: Sequence[Point], disputes: Sequence[Dispute]) -> list[int]:
    """Each document's part in its own order, the best opening's first, with a dispute's versions side by side."""
    runs = _runs(cluster, points)
    run_of = {row: run for run in runs for row in run}
    opening = max(points, key=lambda point: point.opens * point.score).row
    documents = [cluster.document_of[row] for row in (opening, *(row for point in points for row in point.rows))]
    runs.sort(key=lambda run: documents.index(cluster.document_of[run[0]]))
    for dispute in disputes:
        if versions := list(dict.fromkeys(run_of[row] for row in dispute.rows if row in run_of)):
            place = min(map(runs.index, versions))
            runs[place:] = versions + [run for run in runs[place:] if run not in versions]
    return [row for run in runs for row in run]


def _runs(cluster: Cluster, points: Sequence[Point]) -> list[tuple[int, ...]]:
    """Rows that nothing may come between: neighbours, and those of one point in one document."""
    reach: dict[int, int] = {}
    for point in points:
        for row in point.rows:
            together = (other for other in point.rows if cluster.document_of[other] == cluster.document_of[row])
            reach[row] = max(reach.get(row, row), *together)
    runs: list[list[int]] = []
    for row in sorted(reach):
        joins = runs and cluster.document_of[runs[-1][0]] == cluster.document_of[row]
        if not joins or row > max(reach[member] for member in runs[-1]) + 1:
            runs.append([])
        runs[-1].append(row)
    return list(map(tuple, runs))
