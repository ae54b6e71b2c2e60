"""From scored sentences to the few that the model reads: the best, each fact once, each with its antecedent."""

import re
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from tomds.selection.cluster import Cluster
from tomds.selection.terms import Coverage, Scored
from tomds.text.facts import Facts
from tomds.text.sentences import is_balanced, is_finished
from tomds.text.words import count_words

_LEANS_BACK = re.compile(
    r"(?:He|She|They|His|Her|Its|Their|These|Those|Such|Otherwise|It(?! (?:is|was) \w+ (?:that|to)\b)"
    r"|(?:Th(?:is|at)|(?:\w+ ){1,2}(?:this|these))"
    r"(?! (?:paper|article|report|study|work|document|chapter|meeting|year|month|week|morning)\b))\b"
)
_UNNAMED = re.compile(
    r"[A-Z][^A-Z]*?\b(?:he|she|him|his|her)\b|(?:Another|Others?|Both|Each of|The (?:other|latter|former))\b"
)
_QUESTION = re.compile(r"\?[\"”’']?$")
# In the ranker's units, which are log odds.
_COVERAGE_WEIGHT = 3.0
_TOPIC_WEIGHT = 6.0
_NEIGHBOUR_BONUS = 0.6
_SIMILARITY_COST = 1.0
_NEW_DOCUMENT_BONUS = 0.1
_OUT_OF_CONTEXT_COST = 1.2

_SENTENCE_COST = 18  # words, so that a scrap does not win by being short
_LONGEST_SHARE = 0.7


class Budget(NamedTuple):
    words: int  # to select
    longest: int  # the longest sentence that the summary has room for as it stands


class Pick(NamedTuple):
    row: int  # an index into the cluster's sentences
    score: float


def leans_back(text: str) -> bool:
    """Whether the sentence opens with a pronoun, which would point at the wrong thing after another sentence."""
    return _LEANS_BACK.match(text) is not None


def stands_alone(cluster: Cluster) -> NDArray[np.bool_]:
    """Sentences fit for a summary: not headings, links, questions or "Yes.", unless there is little else."""
    if "stands_alone" not in cluster.memo:
        lengths = np.array([count_words(sentence.text) for sentence in cluster.sentences])
        ends = np.array([is_finished(sentence.text) for sentence in cluster.sentences])
        asks = np.array([_QUESTION.search(sentence.text[-2:]) is not None for sentence in cluster.sentences])
        fit = ~asks & (lengths >= np.where(ends, 3, 14))
        # A document of notes or list items has nothing better to offer.
        in_prose = np.bincount(cluster.document_of, fit * lengths) >= 0.25 * np.bincount(cluster.document_of, lengths)
        fit |= ~in_prose[cluster.document_of] & (lengths >= 4)
        fit &= cluster.unigrams.per_sentence(np.ones(cluster.unigrams.term_count)) >= 0.1 * lengths  # not a refrain
        cluster.memo["stands_alone"] = fit if fit.any() else ~fit
    return cast(NDArray[np.bool_], cluster.memo["stands_alone"])


def select(
    cluster: Cluster, scored: Scored, relevant: NDArray[np.bool_], coverage: Coverage, budget: Budget
) -> list[Pick]:
    """Greedily, by a sentence's own score and by what it adds for each word that it costs."""
    rows, vectors = scored.rows.tolist(), scored.vectors.numpy()
    index_of = {row: index for index, row in enumerate(rows)}
    groups = [_with_antecedents(cluster, row) for row in rows]
    facts = [Facts.of(cluster.sentences[row].text) for row in rows]
    lengths = {row: count_words(cluster.attributed(row)) for group in groups for row in group}
    sizes = np.array([sum(lengths[row] for row in group) for group in groups])
    # An antecedent is read too, so it counts in the group's worth. One that is not on the shortlist has index -1.
    members = np.array([index_of.get(row, -1) for group in groups for row in group])
    group_of = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    worth = np.bincount(group_of, np.append(scored.scores, scored.scores.min())[members]) / np.bincount(group_of)
    worth -= _OUT_OF_CONTEXT_COST * np.array([_needs_context(cluster.sentences[group[0]].text) for group in groups])
    worth += _TOPIC_WEIGHT * vectors @ scored.topic.numpy()  # coverage alone drifts towards the general
    # The model can shorten a sentence, so somewhat longer ones are read too.
    open_ = relevant & (sizes <= max(budget.longest, _LONGEST_SHARE * budget.words, sizes[relevant].min()))
    sure_to_fit = sizes <= budget.longest
    has_one_that_fits = False
    documents = cluster.document_of[rows]
    closest, nearness, unheard = np.zeros(len(rows)), np.zeros(len(rows)), np.ones(len(rows))
    picks: dict[int, Pick] = {}
    while True:
        if sum(lengths[row] for row in picks) >= budget.words:
            open_ &= sure_to_fit & (not has_one_that_fits)
        if not open_.any():
            return list(picks.values())
        added = np.bincount(group_of, np.append(coverage.gains(), 0)[members]) / (sizes + _SENTENCE_COST)
        gains = worth + _COVERAGE_WEIGHT * np.log(added + 1e-4) - _SIMILARITY_COST * closest
        gains += _NEIGHBOUR_BONUS * nearness + _NEW_DOCUMENT_BONUS * unheard
        best = int(np.where(open_, gains, -np.inf).argmax())
        for row in groups[best]:
            if row not in picks:
                picks[row] = Pick(row, float(gains[best]))
                coverage.take(index_of.get(row, -1))
        has_one_that_fits |= sure_to_fit[best]
        unheard[documents == documents[best]] = 0
        nearness = np.maximum(nearness, np.exp(-abs(scored.rows - rows[best]) / 3) * (documents == documents[best]))
        closest = np.maximum(closest, vectors @ vectors[best] - 0.6)
        open_ &= [row not in picks and not other.repeats(facts[best]) for row, other in zip(rows, facts, strict=True)]


def _needs_context(text: str) -> int:
    """Matching the references says little about reading well alone, so that is counted apart."""
    opens_midway = text[0] in '"“—…' or text[0].islower()
    points_outside = leans_back(text) or _UNNAMED.match(text) is not None
    return points_outside + (not is_balanced(text)) + opens_midway + (count_words(text) < 6)


def _with_antecedents(cluster: Cluster, row: int) -> list[int]:
    """A sentence that opens with a pronoun needs the one before it, and the nearest that names its subject."""
    start = row
    while start and cluster.paragraph_of[start - 1] == cluster.paragraph_of[row] and row - start < 4:
        if not leans_back(cluster.sentences[start].text):
            break
        start -= 1
    return sorted({start, row - (start < row), row})
