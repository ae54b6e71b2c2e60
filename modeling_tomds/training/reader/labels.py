"""What a ranker learns to predict: how much of the references a piece of text holds."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tomds.text.words import content_words, stem, words

_SHORT_TEXT_PRIOR = 4  # keeps a lucky two-word sentence from scoring highest


def bigrams(text: str) -> Counter[tuple[str, str]]:
    return Counter(pairwise(map(stem, words(text))))


class References:
    def __init__(self, summaries: Sequence[str]) -> None:
        self.unigrams = [set(content_words(summary)) for summary in summaries]
        self.bigrams = [bigrams(summary) for summary in summaries]

    def bigram_recall(self, text: str) -> float:
        """ROUGE-2 recall, the paper's label."""
        found = bigrams(text)
        return sum((found & wanted).total() / max(wanted.total(), 1) for wanted in self.bigrams) / len(self.bigrams)

    def density(self, text: str) -> float:
        """Matches for each word spent, which is what counts when a summary has a fixed length."""
        unigrams, pairs = set(content_words(text)), bigrams(text).keys()
        matches = sum(len(unigrams & wanted) for wanted in self.unigrams)
        matches += sum(len(pairs & wanted.keys()) for wanted in self.bigrams)
        return matches / len(self.bigrams) / (len(words(text)) + _SHORT_TEXT_PRIOR)
