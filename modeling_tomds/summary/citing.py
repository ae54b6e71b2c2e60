"""Which source sentences a sentence comes from, and how far they bear it out."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tomds.selection.cluster import Cluster
from tomds.summary.checker import Checker, framed
from tomds.text.facts import Facts
from tomds.text.words import content_words, words

MOST_SOURCES = 4

_CLOSEST = 20


def cite(text: str, cluster: Cluster, rows: Sequence[int] | None = None, first: int | None = None) -> tuple[int, ...]:
    """The closest of `rows`, or else `first`, then those that add most of the words still missing.

    Without `rows`, the whole cluster is searched.
    """
    missing, pairs = set(content_words(text)), set(pairwise(words(text)))
    if rows is None:
        wanted = np.isin(np.arange(len(cluster.idf)), [cluster.vocabulary.get(word, -1) for word in missing])
        rows = np.argsort(-cluster.unigrams.per_sentence(cluster.idf * wanted), kind="stable")[:_CLOSEST].tolist()
    sentences = {row: cluster.sentences[row] for row in rows}
    terms = {row: set(content_words(f"{each.context.text} {each.text}")) for row, each in sentences.items()}
    shared_pairs = {row: len(pairs.intersection(pairwise(words(each.text)))) for row, each in sentences.items()}
    cited: list[int] = []

    def merit(row: int) -> tuple[float, ...]:
        distance = min((abs(row - other) for other in cited), default=0)
        return len(missing & terms[row]), shared_pairs[row], -distance, -cluster.lengths[row]

    while rows and len(cited) < MOST_SOURCES:
        best = first if first is not None and not cited else max(rows, key=merit)
        if best in cited or not (missing & terms[best] or best == first):
            break
        cited.append(best)
        missing -= terms[best]
    return tuple(sorted(cited))


def evidence(cluster: Cluster, rows: Sequence[int]) -> str:
    return framed((cluster.sentences[row].context.text, cluster.sentences[row].text) for row in rows)


def supports(checker: Checker, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each `(evidence, sentence)`. A figure that the evidence lacks leaves no support, whatever the model says."""
    plausible = [pair for pair in pairs if pair[0] and _figures(pair[1]) <= _figures(pair[0])]
    found = dict(zip(plausible, checker.support(plausible), strict=True))
    return [found.get(pair, 0.0) for pair in pairs]


def _figures(text: str) -> set[str]:
    """Without leading zeros, so that 2024-04-08 bears out "8 April 2024"."""
    return {number.lstrip("0") for number in Facts.of(text).numbers if number[0].isdigit()}
