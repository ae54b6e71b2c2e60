"""The planner scores each point by itself. In a summary, it is worth less after others like it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tomds.selection.cluster import Cluster
from tomds.selection.planner import word_cosines
from tomds.selection.points import Point

_ACROSS = 0.5  # answers from several documents are bound to share words, and the checker compares those
_SAME_DOCUMENT = 0.85  # for each point already made from its document
_LENGTH, _USUAL_WORDS = 0.3, 20  # the power of its length beyond the usual


def varied(cluster: Cluster, points: Sequence[Point]) -> list[Point]:
    """Best first, each scored by what it adds to those before it."""
    points = sorted(points, key=lambda point: point.row)
    rows = np.array([point.row for point in points], int)
    cosines, documents = word_cosines(cluster, rows), cluster.document_of[rows]
    words = np.array([cluster.lengths[list(point.rows)].sum() for point in points])
    scores = np.array([point.score for point in points]) / np.maximum(words / _USUAL_WORDS, 1) ** _LENGTH
    closest, left, ordered = np.zeros(len(rows)), list(range(len(rows))), []
    while left:
        gains = scores * np.maximum(1 - closest, 0.1)
        left.remove(best := max(left, key=gains.__getitem__))
        ordered.append(replace(points[best], score=float(gains[best])))
        scores[documents == documents[best]] *= _SAME_DOCUMENT
        closest = np.maximum(closest, cosines[best] * np.where(documents == documents[best], 1, _ACROSS))
    return ordered
