"""Checks the Topline: against exhaustive search on small clusters, against a greedy oracle, and against the clock."""

import argparse
import time
from dataclasses import replace
from itertools import permutations
from statistics import fmean, median

import numpy as np
from panel import SETS, add_panel_arguments, sample

from tomds.data.examples import Example
from tomds.evaluation.topline import ROUGE_ORDERS, Topline
from tomds.evaluation.topline.fitness import RougeFitness
from tomds.evaluation.topline.search import best_extract, greedy_extract
from tomds.text.paragraphs import read_paragraphs
from tomds.text.words import count_words

CLUSTER_WORDS = 4000
SMALL_CLUSTER_SENTENCES = 7


def sentences_of(example: Example) -> list[str]:
    return [sentence.text for paragraph in read_paragraphs(example.documents) for sentence in paragraph.sentences]


def is_optimal(example: Example, n: int) -> bool:
    sentences = [text for text in sentences_of(example) if count_words(text) > 5][:SMALL_CLUSTER_SENTENCES]
    fitness = RougeFitness(sentences, example.summaries, 2 * sum(map(count_words, sentences)) // 3, n)
    optimum = fitness(np.array(list(permutations(range(len(sentences))))))[0].max()
    return fitness.score(best_extract(fitness)) >= optimum - 1e-9


def gain_over_greedy(example: Example, max_words: int, n: int) -> float:
    fitness = RougeFitness(sentences_of(example), example.summaries, max_words, n)
    return 100 * (fitness.score(best_extract(fitness)) - fitness.score(greedy_extract(fitness)))


def cpu_seconds(example: Example, max_words: int) -> float | None:
    """Both searches on the cluster's first 4,000 words, or None if it has fewer."""
    sentences = sentences_of(example)
    count = np.cumsum([count_words(text) for text in sentences]).searchsorted(CLUSTER_WORDS)
    if count == len(sentences):
        return None
    start = time.process_time()
    Topline().predict([replace(example, documents=["\n\n".join(sentences[: count + 1])])], max_words)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser, size=10)
    args = parser.parse_args()
    print("| Set | Optimal on 7 sentences | Gain on greedy: least, mean | CPU s for 4,000 words: median, most |")
    print("|---|---|---|---|")
    for name, max_words in SETS.items():
        examples = sample(args.data, name, args.size, args.seed)
        optimal = [is_optimal(example, n) for example in examples for n in ROUGE_ORDERS]
        gains = [gain_over_greedy(example, max_words, n) for example in examples for n in ROUGE_ORDERS]
        times = [seconds for example in examples if (seconds := cpu_seconds(example, max_words)) is not None]
        timing = f"{median(times):.2f}, {max(times):.2f}" if times else "none so long"
        print(f"| {name} | {sum(optimal)}/{len(optimal)} | {min(gains):.2f}, {fmean(gains):.2f} | {timing} |")


if __name__ == "__main__":
    main()
