"""A plan: the points that a summary could make, best first."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tomds.selection.cluster import Cluster
from tomds.text.pronouns import follows_on, leans_back

_FARTHEST_ANTECEDENT = 3
_COUNTS_ITS_ITEMS = re.compile(r"\b(?:(?:one|any|all|each) of|both|either|only)\b", re.I)
_SHORT_LIST, _MOST_ITEMS = 50, 6  # words, and items


@dataclass(frozen=True)
class Point:
    """One sentence worth saying, with those that it would be misread without."""

    row: int  # an index into the cluster's sentences
    rows: tuple[int, ...]  # ascending, with `row` among them
    score: float  # the probability that a good summary cites it
    relevance: float  # and that it answers the topic
    opens: float = 0.0
    joins: Mapping[int, float] = field(default_factory=dict)  # for other rows, that one sentence would say both
    headings: Mapping[str, float] = field(default_factory=dict)  # for its document's, that each is needed


def with_antecedents(cluster: Cluster, rows: Iterable[int]) -> tuple[int, ...]:
    """A sentence that opens with a pronoun needs the nearest one in its paragraph that names its subject.

    One that opens with a link, such as "For example", needs the sentence that it links to. Items that "and" chains
    are conditions of which one alone would mislead, and so is one of a short list that claims to be complete.
    """
    found = {member for row in rows for member in (*_chained(cluster, row), *_whole_list(cluster, row))}
    found |= {row - 1 for row in found if follows_on(cluster.sentences[row].text) and _goes_on(cluster, row)}
    for row in sorted(found):
        start = row
        while leans_back(cluster.sentences[start].text) and _goes_on(cluster, start):
            start -= 1
            if row - start == _FARTHEST_ANTECEDENT:
                break
        found |= {start, row - (start < row)}
    return tuple(sorted(found))


def _chained(cluster: Cluster, row: int) -> range:
    def links_to_next(place: int) -> bool:
        pair = cluster.sentences[max(place, 0) : place + 2]
        is_list = (
            len(pair) == 2 and pair[0].form == "item" and cluster.context_of[place] == cluster.context_of[place + 1]
        )
        return is_list and pair[0].text.endswith(" and") and abs(place - row) <= _FARTHEST_ANTECEDENT

    first = last = row
    while links_to_next(first - 1):
        first -= 1
    while links_to_next(last):
        last += 1
    return range(first, last + 1)


def _whole_list(cluster: Cluster, row: int) -> list[int]:
    sentence = cluster.sentences[row]
    if sentence.form != "item" or not _COUNTS_ITS_ITEMS.search(sentence.context.lead_in):
        return []
    near = range(max(row - _MOST_ITEMS, 0), min(row + _MOST_ITEMS + 1, len(cluster.sentences)))
    items = [each for each in near if cluster.context_of[each] == cluster.context_of[row]]
    items = [each for each in items if cluster.document_of[each] == cluster.document_of[row]]
    return items if len(items) <= _MOST_ITEMS and cluster.lengths[items].sum() <= _SHORT_LIST else []


def _goes_on(cluster: Cluster, row: int) -> bool:
    return row > 0 and cluster.paragraph_of[row - 1] == cluster.paragraph_of[row]
