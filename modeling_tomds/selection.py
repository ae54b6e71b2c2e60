"""From scored sentences to the few that the model reads: the best, each fact once, each with its antecedent."""

import re
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from .cluster import Cluster, Floats, Integers
from .facts import Facts
from .sentences import is_finished
from .words import count_words

_LEANS_BACK = re.compile(
    r"(?:He|She|They|His|Her|Its|Their|These|Those|Such|Otherwise|It(?! (?:is|was) \w+ (?:that|to)\b)"
    r"|(?:Th(?:is|at)|(?:\w+ ){1,2}(?:this|these))"
    r"(?! (?:paper|article|report|study|work|document|chapter|meeting|year|month|week|morning)\b))\b"
)
# In the ranker's units, which are log odds.
_REDUNDANCY_COST = 1.0
_SIMILARITY_COST = 1.0
_NEW_DOCUMENT_BONUS = 0.1
_OUT_OF_CONTEXT_COST = 0.6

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
        states = np.array([is_finished(s.text) and not s.text.endswith("?") for s in cluster.sentences])
        asks = np.array([sentence.text.endswith("?") for sentence in cluster.sentences])
        fit = np.where(states, lengths >= 3, ~asks & (lengths >= 14))
        # A document of notes or list items has nothing better to offer.
        in_prose = np.bincount(cluster.document_of, fit * lengths) >= 0.25 * np.bincount(cluster.document_of, lengths)
        fit |= ~in_prose[cluster.document_of] & (lengths >= 4)
        fit &= cluster.unigrams.per_sentence(np.ones(cluster.unigrams.term_count)) >= 0.1 * lengths  # not a refrain
        cluster.memo["stands_alone"] = fit if fit.any() else ~fit
    return cast(NDArray[np.bool_], cluster.memo["stands_alone"])


def select(cluster: Cluster, rows: Integers, scores: Floats, vectors: Floats, budget: Budget) -> list[Pick]:
    groups = [_with_antecedents(cluster, row) for row in rows.tolist()]
    facts = [Facts.of(cluster.sentences[row].text) for row in rows]
    score_of = dict(zip(rows.tolist(), scores.tolist(), strict=True))
    lengths = {row: count_words(cluster.sentences[row].text) for group in groups for row in group}
    sizes = np.array([sum(lengths[row] for row in group) for group in groups])
    # An antecedent is read too, so it counts in the group's worth.
    worth = np.array([np.mean([score_of.get(row, scores.min()) for row in group]) for group in groups])
    worth -= _OUT_OF_CONTEXT_COST * np.array([_needs_context(cluster.sentences[group[0]].text) for group in groups])
    # The model can shorten a sentence, so somewhat longer ones are read too.
    open_ = sizes <= max(budget.longest, _LONGEST_SHARE * budget.words, sizes.min(initial=10**9))
    sure_to_fit = sizes <= budget.longest
    has_one_that_fits = False
    documents = cluster.document_of[rows]
    closest, repeated, unheard = np.zeros(len(rows)), np.zeros(len(rows)), np.ones(len(rows))
    picks: dict[int, Pick] = {}
    said: set[str] = set()
    while True:
        if sum(lengths[row] for row in picks) >= budget.words:
            open_ &= sure_to_fit & (not has_one_that_fits)
        if not open_.any():
            return list(picks.values())
        gains = worth - _REDUNDANCY_COST * repeated - _SIMILARITY_COST * closest + _NEW_DOCUMENT_BONUS * unheard
        best = int(np.where(open_, gains, -np.inf).argmax())
        for row in groups[best]:
            picks.setdefault(row, Pick(row, float(gains[best])))
        has_one_that_fits |= sure_to_fit[best]
        said |= facts[best].words
        unheard[documents == documents[best]] = 0
        closest = np.maximum(closest, vectors @ vectors[best] - 0.6)
        repeated = np.array([len(other.words & said) / max(len(other.words), 1) for other in facts])
        open_ &= [row not in picks and not other.repeats(facts[best]) for row, other in zip(rows, facts, strict=True)]


def _needs_context(text: str) -> int:
    """Matching the references says little about reading well alone, so that is counted apart."""
    half_quoted = sum(map(text.count, '"“”')) % 2
    return leans_back(text) + half_quoted + (text[0] in '"“' or text[0].islower()) + (count_words(text) < 6)


def _with_antecedents(cluster: Cluster, row: int) -> list[int]:
    """A sentence that opens with a pronoun needs the one before it, and the nearest that names its subject."""
    start = row
    while start and cluster.paragraph_of[start - 1] == cluster.paragraph_of[row] and row - start < 4:
        if not leans_back(cluster.sentences[start].text):
            break
        start -= 1
    return sorted({start, row - (start < row), row})
