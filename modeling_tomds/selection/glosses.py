"""Plainer words for the rare ones in a topic, which the ranker's small encoder does not know."""

from collections.abc import Container, Mapping

from tomds.text.topic import Topic
from tomds.text.words import stem, words

SHORTEST_ROOT = 5
_LONGEST_ENDING = 6


def glossed(topic: Topic, glosses: Mapping[str, str], known: Container[str], vocabulary: Container[str]) -> Topic:
    """Follow each word that neither the encoder nor the sources have with a related one that the sources do have."""

    def gloss(word: str) -> list[str]:
        if word in known or stem(word) in vocabulary:
            return []
        roots = (word[:end] for end in range(len(word), max(len(word) - _LONGEST_ENDING, SHORTEST_ROOT) - 1, -1))
        related = next((glosses[root] for root in roots if root in glosses), "")
        return [other for other in related.split() if stem(other) in vocabulary][:1]

    keywords = (" ".join([keyword, *(g for word in words(keyword) for g in gloss(word))]) for keyword in topic.keywords)
    return Topic(tuple(keywords), topic.weights)
