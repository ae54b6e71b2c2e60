"""The words and word pairs of a shortlist, and how much a summary needs each of them."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from tomds.selection.cluster import Cluster, Floats, Integers, Occurrences
from tomds.selection.features import topic_coverage
from tomds.text.topic import Topic
from tomds.text.words import STOP_WORDS, WORD, stem, words

Term = tuple[str, str]  # a single word is followed by ""

_FEATURES = 10 + 2 * 12  # of the term, and of each of its words
_SHARPNESSES = (0, 1.5, 4)
_COMMONEST_PIECE = 1990  # BERT's vocabulary lists words by frequency from about here
_USUAL_LENGTH = 100  # words


def terms_in(text: str) -> list[Term]:
    stems = [stem(word) for word in words(text)]
    return [*((word, "") for word in stems), *pairwise(stems)]


class Terms(NamedTuple):
    names: list[Term]
    occurrences: Occurrences  # in the shortlist's sentences, repeats included
    features: Tensor
    word_ids: Tensor  # [terms, 2], into `word_vectors`
    word_vectors: Tensor


class TermHead(nn.Module):
    """For each term, the log odds that a good summary uses it, and that each use is followed by another."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.word = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, 8))
        self.odds = nn.Sequential(nn.Linear(_FEATURES + 2 * 8, 48), nn.GELU(), nn.Linear(48, 2))

    def forward(self, terms: Terms, summary_words: Tensor) -> Tensor:
        """[summaries, terms, 2]"""
        kinds = self.word(8 * terms.word_vectors)[terms.word_ids].flatten(1)
        return self.odds(torch.cat([terms.features, kinds], 1)) + (summary_words / _USUAL_LENGTH).log()[:, None, None]


class Coverage:
    """What each sentence would add: the expected number of its terms that a good summary has and the picks lack."""

    def __init__(self, occurrences: Occurrences, odds: Tensor) -> None:
        self.occurrences = occurrences
        self.needed, self.again = odds.sigmoid().numpy().T.copy()
        seen: Counter[tuple[int, int]] = Counter()
        self.earlier_uses = np.zeros(len(occurrences.rows))
        for index, place in enumerate(zip(occurrences.rows.tolist(), occurrences.terms.tolist(), strict=True)):
            self.earlier_uses[index] = seen[place]
            seen[place] += 1

    def gains(self) -> Floats:
        rows, terms, count, _ = self.occurrences
        return np.bincount(rows, self.needed[terms] * self.again[terms] ** self.earlier_uses, count).astype(float)

    def take(self, sentence: int) -> None:
        terms = self.occurrences.terms[self.occurrences.rows == sentence]
        np.multiply.at(self.needed, terms, self.again[terms])


class Scored(NamedTuple):
    """What the ranker knows of a shortlist's sentences."""

    rows: Integers
    scores: Floats
    vectors: Tensor
    topic: Tensor


WordLookup = Callable[[Sequence[str]], tuple[list[list[int]], Tensor]]  # each word's pieces, and its vector


def find_terms(cluster: Cluster, topic: Topic, scored: Scored, look_up: WordLookup) -> Terms:
    texts = [cluster.attributed(row) for row in scored.rows]
    ids: dict[Term, int] = {}
    places = [(row, ids.setdefault(term, len(ids))) for row, text in enumerate(texts) for term in terms_in(text)]
    rows, terms = np.array(places, int).reshape(-1, 2).T
    occurrences = Occurrences(rows, terms, len(texts), len(ids))
    stems, word_features, word_vectors = _words(cluster, topic, scored, texts, look_up)
    word_ids = np.array([(stems.get(first, 0), stems.get(second, 0)) for first, second in ids], int).reshape(-1, 2)
    asked = set(terms_in(topic.text))
    columns = [*_spread(cluster, scored, occurrences), np.array([term in asked for term in ids])]
    features = np.hstack([np.stack(columns, 1), *word_features[word_ids.T]], dtype=np.float32)
    return Terms(list(ids), occurrences, torch.from_numpy(features), torch.from_numpy(word_ids), word_vectors)


def _spread(cluster: Cluster, scored: Scored, occurrences: Occurrences) -> list[Floats]:
    """How often each term occurs, and in how good sentences."""
    lengths = occurrences.per_sentence(np.ones(occurrences.term_count)) / 2 + 1
    behind = scored.scores - scored.scores.max()
    columns = [np.log(occurrences.per_term(np.ones(len(lengths))))]
    for weights in (np.exp(sharpness * behind) for sharpness in _SHARPNESSES):
        columns.append(np.log(100 * occurrences.per_term(weights) / (weights @ lengths) + 0.01) / 2)
    for values in (behind, 3 * (scored.vectors @ scored.topic).numpy()):
        columns.append(np.full(occurrences.term_count, -9.0))
        np.maximum.at(columns[-1], occurrences.terms, values[occurrences.rows])
    turns = np.mean([cluster.speaker(row) is not None for row in scored.rows])
    return [
        *columns,
        np.log(occurrences.group_counts(cluster.document_of[scored.rows])),
        *(np.full(occurrences.term_count, value) for value in (turns, np.log(lengths.sum()) - 7)),
    ]


def _words(
    cluster: Cluster, topic: Topic, scored: Scored, texts: Sequence[str], look_up: WordLookup
) -> tuple[dict[str, int], Floats, Tensor]:
    """Each stem's index, features and vector. Index 0 stands for no word."""
    spellings: dict[str, str] = {}
    capitals: dict[str, list[float]] = {}
    for place, word in (pair for text in texts for pair in enumerate(WORD.findall(text))):
        spellings.setdefault(key := stem(word.lower()), word.lower())
        capitals.setdefault(key, []).append(word[0].isupper() * (1 if place else 0.5))
    pieces, vectors = look_up(list(spellings.values()))
    gist = normalize(torch.from_numpy(scored.scores).softmax(0) @ scored.vectors, dim=0)
    cosines = 5 * (vectors @ torch.stack([scored.topic, gist], 1)).numpy()
    usage, asked = _usage(cluster, topic), {stem(word) for word in words(topic.text)}
    features = np.zeros((len(spellings) + 1, 12))
    for index, (key, word) in enumerate(spellings.items()):
        rarity = np.log(max(max(pieces[index]) - _COMMONEST_PIECE, 5)) / 5
        form = sum(capitals[key]) / len(capitals[key]), word[0].isdigit(), rarity, len(pieces[index]) > 1
        used = usage[cluster.vocabulary.get(key, -1)]
        features[index + 1] = 1, word in STOP_WORDS, key in asked, *form, *used, *cosines[index]
    stems = {key: index for index, key in enumerate(spellings, 1)}
    return stems, features, torch.cat([vectors.new_zeros(1, vectors.shape[1]), vectors])


def _usage(cluster: Cluster, topic: Topic) -> Floats:
    """How the whole cluster uses each word: how often, how widely and how near the topic. The last row is no word."""
    table, focus = cluster.unigrams, topic_coverage(cluster, topic) ** 2
    columns = [
        np.log1p(table.per_term(np.ones(table.sentence_count))) / 2,
        table.group_counts(cluster.document_of) / (cluster.document_of.max() + 1),
        np.sqrt(table.per_term(focus) / max(focus.sum(), 1e-6)),
    ]
    return np.vstack([np.stack(columns, 1), np.zeros(len(columns))])
