"""The ceiling for summaries that copy whole sentences, after Rojas Simón et al. (2018)."""

from tomds.data.examples import Example
from tomds.evaluation.baselines.extractive import Extractive
from tomds.evaluation.topline.fitness import RougeFitness
from tomds.evaluation.topline.search import best_extract
from tomds.text.paragraphs import Sentence

ROUGE_ORDERS = (1, 2)


class Topline(Extractive):
    """Looks at the references. Its draws are the best extract found for ROUGE-1 and the best for ROUGE-2."""

    def select(self, sentences: list[Sentence], example: Example, max_words: int) -> list[list[int]]:
        texts = [sentence.attributed for sentence in sentences]
        return [best_extract(RougeFitness(texts, example.summaries, max_words, n)) for n in ROUGE_ORDERS]


def advance(score: float, random: float, topline: float) -> float | None:
    """Eq. 14: the percentage of the way from random sentences to the Topline, or None if there is no gap."""
    return 100 * (score - random) / (topline - random) if topline - random > 1e-9 else None
