"""What each ranker finds: reference bigrams in its first 400 words, and the sentences that a good summary cites."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from statistics import mean

import numpy as np
from panel import SETS, add_panel_arguments, sample

from tomds.app.scoring_options import add_cache_argument, open_cache
from tomds.data.examples import Example
from tomds.data.records import read_records
from tomds.evaluation.baselines.rerank_bart import even_paragraphs
from tomds.evaluation.cross_encoder import CrossEncoder
from tomds.evaluation.data import load_examples
from tomds.evaluation.tables import Table
from tomds.evaluation.tfidf import tfidf_relevance
from tomds.hub import load_pipeline
from tomds.hub.encoders import model_file
from tomds.selection.lstm_ranker import LstmRanker
from tomds.summary.reader import Reader, shared_reader
from tomds.text.documents import check_documents
from tomds.text.paragraphs import Sentence, read_paragraphs
from tomds.text.topic import Topic
from tomds.text.words import count_words
from tomds.training.reader.labels import References, bigrams

WORDS = 400

Ranker = Callable[[Example], Iterable[str]]
Scorer = Callable[[str, list[str]], Iterable[float]]


def by_score(score: Scorer) -> Ranker:
    """Paragraphs of 40 to 100 words, as the peer reads them, in the order of their scores."""

    def rank(example: Example) -> list[str]:
        texts = [paragraph.text for paragraph in even_paragraphs(read_paragraphs(example.documents))]
        scores = np.array(score(Topic.parse(example.topic).text, texts))
        return [texts[index] for index in np.argsort(-scores, kind="stable")]

    return rank


def ranked(reader: Reader, example: Example) -> list[Sentence]:
    """All that the ranker would choose, best first, had it not refused the topic."""
    cluster, topic = reader.cluster(check_documents(example.documents)), Topic.parse(example.topic)
    if isinstance(reader.ranker, LstmRanker):
        return [cluster.sentences[point.row] for point in reader.ranker.plan(cluster, topic, WORDS)]
    candidates = reader.selector.candidates(cluster, topic.text, reader.ranker.shortlist(cluster, topic))
    order = reader.selector.planner(candidates).cited.argsort(descending=True, stable=True)
    return [cluster.sentences[candidates.rows[index]] for index in order.tolist()]


def as_read(reader: Reader) -> Ranker:
    return lambda example: [sentence.attributed for sentence in ranked(reader, example)]


def cited_share(data: Path, rank: Callable[[Example], list[Sentence]]) -> float:
    """Of the sentences that `everyday.dev` cites, those within the best 2.5 words for each word of the limit."""
    file, found = data / "everyday.dev.jsonl.gz", []
    for example, (_, row) in zip(load_examples(file), read_records(file), strict=True):
        best, room = [], 2.5 * row["max_words"]
        for sentence in rank(example):
            best += [sentence] if room > 0 else []
            room -= count_words(sentence.text)
        found += [
            any(each.document == document and each.start < end and start < each.end for each in best)
            for document, start, end in row["cited"]
        ]
    return 100 * mean(found)


def by_cross_encoder(score: Scorer, example: Example) -> list[Sentence]:
    sentences = [sentence for paragraph in read_paragraphs(example.documents) for sentence in paragraph.sentences]
    scores = np.array(score(Topic.parse(example.topic).text, [sentence.attributed for sentence in sentences]))
    return [sentences[index] for index in np.argsort(-scores, kind="stable")]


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


def cached_cross_encoder(args: argparse.Namespace) -> Scorer:
    stored, cross_encoder = open_cache(args), cache(CrossEncoder)

    def cached_scores(topic: str, texts: list[str]) -> list[float]:
        if stored.get(key := ["cross-encoder", topic, texts]) is None:
            stored.put(key, cross_encoder()(topic, texts).tolist())
        return stored.get(key)

    return cached_scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser)
    add_cache_argument(parser)
    args = parser.parse_args()
    samples = [sample(args.data, name, args.size, args.seed) for name in SETS]
    reader, cross_encoder = load_pipeline(check="wording").reader, cached_cross_encoder(args)
    rankers = {
        "cross-encoder": by_score(cross_encoder),
        "tf-idf": by_score(tfidf_relevance),
        "LSTM ranker": as_read(shared_reader(reader.files._replace(ranker_file=str(model_file(LstmRanker))))),
        "selector": as_read(reader),
        "oracle": oracle,
    }
    recalls = {
        name: [mean(recall(rank(example), example) for example in examples) for examples in samples]
        for name, rank in rankers.items()
    }
    rows = [
        [name, *(f"{value:.1f}" for value in [*row, mean(row)]), f"{mean(row) / mean(recalls['cross-encoder']):.2f}"]
        for name, row in recalls.items()
    ]
    print(Table(f"Bigram recall in {WORDS} words", ["Ranker", *SETS, "Mean", "Ratio"], rows).markdown())
    for name, rank in (
        ("selector", partial(ranked, reader)),
        ("cross-encoder", partial(by_cross_encoder, cross_encoder)),
    ):
        print(f"{name}: {cited_share(args.data, rank):.1f}% of everyday.dev's cited sentences")


if __name__ == "__main__":
    main()
