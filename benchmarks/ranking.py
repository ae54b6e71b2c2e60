"""Reference-bigram recall within the first 400 words that each ranker selects, on the dev panel."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from statistics import mean

import numpy as np
from panel import SETS, add_panel_arguments, sample

from tomds.app.scoring_options import add_cache_argument, open_cache
from tomds.data.examples import Example
from tomds.evaluation.baselines.rerank_bart import even_paragraphs
from tomds.evaluation.cross_encoder import CrossEncoder
from tomds.evaluation.tables import Table
from tomds.evaluation.tfidf import tfidf_relevance
from tomds.hub import default_model
from tomds.hub.encoders import model_file
from tomds.selection.lstm_ranker import LstmRanker
from tomds.text.paragraphs import read_paragraphs
from tomds.text.topic import Topic
from tomds.text.words import count_words
from tomds.tokenization_tomds import TomdsTokenizer
from tomds.training.reader.labels import References, bigrams

WORDS = 400

Ranker = Callable[[Example], Iterable[str]]


def by_score(score: Callable[[str, list[str]], Iterable[float]]) -> Ranker:
    """Paragraphs of 40 to 100 words, as the peer reads them, in the order of their scores."""

    def rank(example: Example) -> list[str]:
        texts = [paragraph.text for paragraph in even_paragraphs(read_paragraphs(example.documents))]
        scores = np.array(score(Topic.parse(example.topic).text, texts))
        return [texts[index] for index in np.argsort(-scores, kind="stable")]

    return rank


def as_read(**settings: str) -> Ranker:
    """The text that the model is given, speakers' names included, as they are in the other rankers' paragraphs."""
    tokenizer = TomdsTokenizer.from_pretrained(default_model(), **settings)

    def rank(example: Example) -> list[str]:
        passages = tokenizer.read(example.documents, example.topic, max_words=None).passages
        paragraphs = [passage.paragraph for passage in passages]
        return [f"{each.speaker.text}: {each.text}" if each.speaker else each.text for each in paragraphs]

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

    def cached_scores(topic: str, texts: list[str]) -> list[float]:
        if stored.get(key := ["cross-encoder", topic, texts]) is None:
            stored.put(key, cross_encoder()(topic, texts).tolist())
        return stored.get(key)

    return {
        "cross-encoder": by_score(cached_scores),
        "tf-idf": by_score(tfidf_relevance),
        "LSTM ranker": as_read(ranker_file=str(model_file(LstmRanker))),
        "default ranker": as_read(),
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
