"""Reference-bigram recall within the first 400 words that each ranker selects, on the dev panel."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from statistics import mean

import numpy as np
from panel import SETS, add_panel_arguments, sample

from tomds.cluster import Cluster
from tomds.evaluation.baselines.rerank_bart import even_paragraphs
from tomds.evaluation.cross_encoder import CrossEncoder
from tomds.evaluation.data import Example
from tomds.evaluation.options import add_cache_argument, open_cache
from tomds.evaluation.tables import Table
from tomds.evaluation.tfidf import tfidf_relevance
from tomds.hub import load_pipeline
from tomds.hub.encoders import model_file
from tomds.lstm_ranker import LstmRanker
from tomds.paragraphs import read_paragraphs
from tomds.selection import Budget
from tomds.topic import Topic
from tomds.training.reader.labels import References, bigrams
from tomds.words import count_words

WORDS = 400

Ranker = Callable[[Example], Iterable[str]]


def by_score(score: Callable[[str, list[str]], Iterable[float]]) -> Ranker:
    """Paragraphs of 40 to 100 words, as the peer reads them, in the order of their scores."""

    def rank(example: Example) -> list[str]:
        texts = [paragraph.text for paragraph in even_paragraphs(read_paragraphs(example.documents))]
        scores = np.array(score(Topic.parse(example.topic).text, texts))
        return [texts[index] for index in np.argsort(-scores, kind="stable")]

    return rank


def oracle(example: Example) -> Iterable[str]:
    """Sentences picked greedily by the reference bigrams that each word of theirs adds."""
    wanted: Counter[tuple[str, str]] = sum(map(bigrams, example.summaries), Counter())
    offers = {s.text: bigrams(s.text) for paragraph in read_paragraphs(example.documents) for s in paragraph.sentences}
    while offers:
        best = max(offers, key=lambda text: sum(wanted[pair] for pair in offers[text]) / count_words(text))
        for pair in offers.pop(best):
            del wanted[pair]
        yield best


def recall(texts: Iterable[str], example: Example) -> float:
    words: list[str] = []
    for text in texts:
        if len(words := words + text.split()) >= WORDS:
            break
    return 100 * References(example.summaries).bigram_recall(" ".join(words[:WORDS]))


def rankers(args: argparse.Namespace) -> dict[str, Ranker]:
    stored, cross_encoder = open_cache(args), cache(CrossEncoder)
    summarize, lstm = load_pipeline(), LstmRanker.load(model_file(LstmRanker))

    def cached_scores(topic: str, texts: list[str]) -> list[float]:
        if stored.get(key := ["cross-encoder", topic, texts]) is None:
            stored.put(key, cross_encoder()(topic, texts).tolist())
        return stored.get(key)

    def by_lstm(example: Example) -> list[str]:
        cluster = Cluster(example.documents)
        picks = lstm.choose(cluster, Topic.parse(example.topic), Budget(WORDS, WORDS))
        return [cluster.sentences[pick.row].text for pick in picks]

    def by_default(example: Example) -> list[str]:
        selected = summarize.analyze(example.documents, example.topic)["paragraphs"]
        return [example.documents[each["document"]][each["start"] : each["end"]] for each in selected]

    return {
        "cross-encoder": by_score(cached_scores),
        "tf-idf": by_score(tfidf_relevance),
        "LSTM ranker": by_lstm,
        "default ranker": by_default,
        "oracle": oracle,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser)
    add_cache_argument(parser)
    args = parser.parse_args()
    samples = [sample(args.data, name, args.size, args.seed) for name in SETS]
    recalls = {
        name: [mean(recall(rank(example), example) for example in examples) for examples in samples]
        for name, rank in rankers(args).items()
    }
    rows = [
        [name, *(f"{value:.1f}" for value in [*row, mean(row)]), f"{mean(row) / mean(recalls['cross-encoder']):.2f}"]
        for name, row in recalls.items()
    ]
    print(Table(f"Bigram recall in {WORDS} words", ["Ranker", *SETS, "Mean", "Ratio"], rows).markdown())


if __name__ == "__main__":
    main()
