"""LexRank beside sumy's: ROUGE on the dev panel, and CPU time on 10,000 words.

Both get the same sentences and fill the same budget, so only the ranking differs.
"""

import argparse
import time
from collections.abc import Callable
from itertools import accumulate
from statistics import fmean
from types import SimpleNamespace

import numpy as np
from panel import SETS, add_panel_arguments, load_set, sample
from sumy.models.dom import Sentence as SumySentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

from tomds.data.examples import Example
from tomds.evaluation.baselines.extractive import Ranking
from tomds.evaluation.baselines.lexrank import LexRank
from tomds.evaluation.rouge import rouge_n
from tomds.text.paragraphs import Sentence, read_paragraphs
from tomds.text.words import count_words, words

TIMED_WORDS = 10_000
REPEATS = 3


class SumyLexRank(Ranking):
    """sumy as its README sets it up, with a stemmer and stop words, but on our tokens, which need no NLTK data."""

    def score(self, sentences: list[Sentence]) -> np.ndarray:
        summarizer = LexRankSummarizer(Stemmer("english"))
        summarizer.stop_words = get_stop_words("english")
        tokenizer = SimpleNamespace(to_words=words)
        document = SimpleNamespace(sentences=[SumySentence(sentence.text, tokenizer) for sentence in sentences])
        ratings = np.zeros(len(sentences))

        def keep_ratings(ranked: list) -> list:
            ratings[[info.order for info in ranked]] = [info.rating for info in ranked]
            return ranked

        summarizer(document, keep_ratings)  # sumy takes a filter in place of a sentence count
        return ratings


def mean_rouge(ranking: Ranking, samples: dict[str, list[Example]]) -> list[float]:
    by_set = []
    for name, examples in samples.items():
        pairs = [(ranking(e.documents, None, SETS[name])["summary_text"], e.summaries) for e in examples]
        by_set.append([fmean(rouge_n(summary, references, n) for summary, references in pairs) for n in (1, 2)])
    return (100 * np.mean(by_set, axis=0)).tolist()


def long_cluster(examples: list[Example]) -> list[str]:
    """The first 10,000 words of a set's distinct paragraphs."""
    texts = [paragraph.text for paragraph in read_paragraphs([d for e in examples[:20] for d in e.documents])]
    totals = accumulate(map(count_words, texts))
    return ["\n\n".join(text for text, total in zip(texts, totals, strict=True) if total <= TIMED_WORDS)]


def cpu_seconds(work: Callable[[list[str]], object], documents: list[str]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work(documents)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser)
    args = parser.parse_args()
    samples = {name: sample(args.data, name, args.size, args.seed) for name in SETS}
    documents = long_cluster(load_set(args.data, "wiki"))
    print(f"| LexRank | ROUGE-1 | ROUGE-2 | CPU s, text to summary, {count_words(documents[0]):,} words |")
    print("|---|--:|--:|--:|")
    for name, ranking in {"TOMDS": LexRank(), "sumy": SumyLexRank()}.items():
        rouge1, rouge2 = mean_rouge(ranking, samples)
        print(f"| {name} | {rouge1:.2f} | {rouge2:.2f} | {cpu_seconds(ranking, documents):.3f} |", flush=True)


if __name__ == "__main__":
    main()
