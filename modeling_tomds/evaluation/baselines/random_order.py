import random

from tomds.data.examples import Example
from tomds.evaluation.baselines.extractive import Extractive, fill
from tomds.text.paragraphs import Sentence

DRAWS = 10


class RandomOrder(Extractive):
    """Random sentences, the floor of the advance scale. Its scores are the mean of ten draws."""

    def select(self, sentences: list[Sentence], example: Example, max_words: int) -> list[list[int]]:
        generator = random.Random(sentences[0].text)  # the same draws for a cluster, whatever came before it
        indices = range(len(sentences))
        return [fill(sentences, generator.sample(indices, len(indices)), max_words) for _ in range(DRAWS)]
