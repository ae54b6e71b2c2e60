"""Whether a sentence bears on the topic at all. The ranker only orders sentences, so it always has a best one."""

import numpy as np
from numpy.typing import NDArray

from tomds.selection.aspects import is_broad, refers_to_sources
from tomds.selection.cluster import Cluster, Floats, Integers
from tomds.selection.features import topic_coverage
from tomds.selection.selection import leans_back
from tomds.text.topic import Topic
from tomds.text.words import content_words

# Cosines between sentence vectors. The best chance match grows with the number of sentences.
_CHANCE, _CHANCE_GROWTH = 0.24, 0.029
_BENEFIT_OF_DOUBT = 0.13
_SHARE_OF_BEST = 0.55
_CENTRAL_SHARE = 0.75
_FLOOR = 0.2
_SAME_SUBJECT = 0.45
_CONTINUES = 0.15


def on_topic(cluster: Cluster, topic: Topic, rows: Integers, vectors: Floats, keywords: Floats) -> NDArray[np.bool_]:
    """Sentences that are near a keyword, near one of the very nearest, or that carry on from any of these."""
    if is_broad(topic):
        return np.ones(len(rows), bool)
    labels = {speaker.text for row in rows if (speaker := cluster.speaker(row))}
    speakers = {word for label in labels for word in content_words(label) if len(word) > 1}
    near, central = np.zeros((2, len(rows)), bool)
    for keyword, cosines in zip(topic.keywords, keywords @ vectors.T, strict=True):
        coverage = topic_coverage(cluster, Topic((keyword,), (1.0,)))[rows]
        knows_sources = refers_to_sources(keyword) or not speakers.isdisjoint(content_words(keyword))
        chance = _CHANCE + _CHANCE_GROWTH * np.log(len(rows)) - _BENEFIT_OF_DOUBT * knows_sources
        if coverage.max() > 0.99 or cosines.max() >= chance:
            near |= (cosines >= max(_FLOOR, _SHARE_OF_BEST * cosines.max())) | (coverage > 0.6)
            central |= (cosines >= _CENTRAL_SHARE * cosines.max()) | (coverage > 0.6)
    if not near.any():
        return near
    keep = near | ((vectors @ vectors[central].T).max(1) >= _SAME_SUBJECT)
    for index in range(1, len(rows)):
        if keep[index - 1] and _carries_on(cluster, rows[index - 1], rows[index]):
            linked = (
                leans_back(cluster.sentences[rows[index]].text) or vectors[index] @ vectors[index - 1] >= _CONTINUES
            )
            keep[index] |= near[index - 1] or linked
    return keep


def _carries_on(cluster: Cluster, earlier: int, row: int) -> bool:
    """Whether the sentence soon follows the earlier one, in its paragraph or in the next turns of a transcript."""
    if cluster.speaker(row):
        return row - earlier <= 6 and cluster.document_of[row] == cluster.document_of[earlier]
    return row - earlier == 1 and cluster.paragraph_of[row] == cluster.paragraph_of[earlier]
