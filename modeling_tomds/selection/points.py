"""A plan: the points that a summary could make, best first."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tomds.selection.cluster import Cluster
from tomds.text.pronouns import follows_on, leans_back

_FARTHEST_ANTECEDENT = 3


@dataclass(frozen=True)
class Point:
    """One sentence worth saying, with those that it would be misread without."""

    row: int  # an index into the cluster's sentences
    rows: tuple[int, ...]  # ascending, with `row` among them
    score: float  # the probability that a good summary cites it
    relevance: float  # and that it answers the topic
    opens: float = 0.0
    joins: Mapping[int, float] = field(default_factory=dict)  # for other rows, that one sentence would say both


def with_antecedents(cluster: Cluster, rows: Iterable[int]) -> tuple[int, ...]:
    """A sentence that opens with a pronoun needs the nearest one in its paragraph that names its subject.

    One that opens with a link, such as "For example", needs the sentence that it links to.
    """
    found = set(rows)
    found |= {row - 1 for row in found if follows_on(cluster.sentences[row].text) and _goes_on(cluster, row)}
    for row in sorted(found):
        start = row
        while leans_back(cluster.sentences[start].text) and _goes_on(cluster, start):
            start -= 1
            if row - start == _FARTHEST_ANTECEDENT:
                break
        found |= {start, row - (start < row)}
    return tuple(sorted(found))


def _goes_on(cluster: Cluster, row: int) -> bool:
    return row > 0 and cluster.paragraph_of[row - 1] == cluster.paragraph_of[row]
