"""Whether a sentence bears on the topic at all. The ranker only orders sentences, so it always has a best one."""

import numpy as np
from numpy.typing import NDArray

from .aspects import subject_words
from .cluster import Cluster, Floats, Integers
from .features import topic_coverage
from .topic import Topic


def on_topic(cluster: Cluster, topic: Topic, rows: Integers, vectors: Floats, keywords: Floats) -> NDArray[np.bool_]:
    if not topic or not all(map(subject_words, topic.keywords)):
        return np.ones(len(rows), bool)
    return (topic_coverage(cluster, topic)[rows] > 0) | ((vectors @ keywords.T).max(1) > 0.3)
