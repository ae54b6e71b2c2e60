"""What can be told about every sentence without a neural pass: its form, place, company and match with the topic."""

import re

import numpy as np

from tomds.selection.cluster import Cluster, Floats, Occurrences
from tomds.text.sentences import is_finished
from tomds.text.topic import Topic
from tomds.text.words import content_words

LEXICAL_FEATURES = 46

_SIGNS = tuple(
    re.compile(pattern)
    for pattern in (
        r"^(?:He|She|It|They|This|These|That|Those|His|Her|Its|Their|Such)\b",  # leans on what came before
        r"^(?:And|But|However|Also|Or|So|Then|Thus|Moreover|Furthermore|For (?:example|instance))\b",
        r"^[a-z]",
        r"\?",
        r"[\"“”]",
        r"\(",
        r"\d",
        r"\b(?:I|[Mm]y|me)\b",
        r"\b(?:[Ww]e|[Oo]ur)\b",
        r"\b[Yy]our?\b",
        r"^.{0,60}?\b(?:is|are|was|were) (?:an?|the|one) ",  # a definition
    )
)
_WINDOWS = (1, 4, 12, 40)


def lexical_features(cluster: Cluster, topic: Topic, match: Floats) -> Floats:
    """[sentences, 2 * LEXICAL_FEATURES]: each as it is, and against the rest of its cluster.

    `match` is the share of the topic that each sentence holds.
    """
    if "features" not in cluster.memo:
        cluster.memo["features"] = _table(_form(cluster) + _place(cluster) + _agreement(cluster))
    table = np.hstack([cluster.memo["features"], _table(_topic_match(cluster, topic, match))])
    return np.hstack([table, np.clip((table - table.mean(0)) / (table.std(0) + 1e-3), -4, 4)])


def local_mean(cluster: Cluster, values: Floats, reach: int) -> Floats:
    """The mean over each sentence's neighbours within its document."""
    index, (first, last) = np.arange(len(values)), _document_bounds(cluster)
    low, high = np.maximum(index - reach, first), np.minimum(index + reach + 1, last)
    sums = np.concatenate([[0], np.cumsum(values)])
    return (sums[high] - sums[low]) / (high - low)


def _table(columns: list[Floats]) -> Floats:
    return np.stack(columns, axis=1, dtype=np.float32)


def _document_bounds(cluster: Cluster) -> tuple[Floats, Floats]:
    documents = cluster.document_of
    return np.searchsorted(documents, documents), np.searchsorted(documents, documents, side="right")


def _form(cluster: Cluster) -> list[Floats]:
    texts = [sentence.text for sentence in cluster.sentences]
    lengths = cluster.lengths
    capitals = np.array([sum(map(str.istitle, text.split()[1:])) for text in texts])
    content = cluster.unigrams.per_sentence(np.ones(cluster.unigrams.term_count))
    return [
        np.log(lengths) - 3,
        capitals / lengths,
        content / lengths,
        np.array([is_finished(text) for text in texts], float),
        np.array([bool(sentence.context.speaker) for sentence in cluster.sentences], float),
        *(np.array([sign.search(text) is not None for text in texts], float) for sign in _SIGNS),
    ]


def _place(cluster: Cluster) -> list[Floats]:
    first, last = _document_bounds(cluster)
    position, size = np.arange(len(first)) - first, last - first
    return [
        1 / (1 + position),
        1 / (size - position),
        position / size,
        np.minimum(np.log1p(position), 6) / 3,
        size / len(first),
        (np.diff(cluster.paragraph_of, prepend=-1) != 0).astype(float),
    ]


def _agreement(cluster: Cluster) -> list[Floats]:
    """How far the rest of the cluster, and above all the other documents, say the same."""
    columns = [_similarity(cluster, np.ones(len(cluster.sentences)))]
    documents = cluster.document_of.max() + 1
    for table in (cluster.unigrams, cluster.bigrams):
        repeats = np.maximum(table.per_term(np.ones(table.sentence_count)), 1)
        others = np.maximum(table.group_counts(cluster.document_of) - 1, 0)
        columns += [
            _mean(table, np.log(repeats) / np.log(table.sentence_count + 1)) * 3,
            _mean(table, (repeats == 1).astype(float)),
            _mean(table, others / max(documents - 1, 1)),
        ]
    return [*columns, local_mean(cluster, columns[0], 4)]


def _topic_match(cluster: Cluster, topic: Topic, match: Floats) -> list[Floats]:
    nearby = [local_mean(cluster, match, reach) for reach in (*_WINDOWS, len(match))]
    wanted = set(content_words(topic.text))
    opens_with_topic = np.zeros(len(match))
    for row in np.flatnonzero(match > 0.2):
        opens_with_topic[row] = not wanted.isdisjoint(content_words(cluster.sentences[row].text[:40])[:2])
    asked = topic.text.lower()
    speakers = (sentence.context.speaker.lower() for sentence in cluster.sentences)
    speaker_asked_for = np.array([bool(speaker) and speaker in asked for speaker in speakers], float)
    focus = (match + 2 * nearby[1] + 2 * nearby[2]) ** 3
    subject = sum(len(content_words(keyword)) for keyword in topic.keywords)
    return [
        match,
        *(values / (values.max() + 1e-6) for values in (match, *nearby)),
        opens_with_topic,
        speaker_asked_for,
        # Feedback: the words and word pairs of the passages that match best stand in for the topic.
        _similarity(cluster, focus),
        *(_mean(table, np.sqrt(_share(table, focus))) * 3 for table in (cluster.unigrams, cluster.bigrams)),
        *(np.full(len(match), value) for value in (np.log1p(min(subject, 10)), subject == 0, speaker_asked_for.any())),
        local_mean(cluster, _similarity(cluster, focus), 4),
    ]


def _mean(table: Occurrences, term_values: Floats) -> Floats:
    return table.per_sentence(term_values) / (table.per_sentence(np.ones(table.term_count)) + 1)


def _share(table: Occurrences, sentence_weights: Floats) -> Floats:
    return table.per_term(sentence_weights) / (sentence_weights.sum() + 1e-9)


def _similarity(cluster: Cluster, sentence_weights: Floats) -> Floats:
    """Each sentence's tf-idf cosine with the weighted centroid."""
    centroid = _share(cluster.unigrams, sentence_weights) * cluster.idf
    norms = np.sqrt(cluster.unigrams.per_sentence(cluster.idf**2)) * np.linalg.norm(centroid)
    return 3 * cluster.unigrams.per_sentence(centroid * cluster.idf) / (norms + 1e-9)
