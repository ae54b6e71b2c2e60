"""Train the default ranker: `python -m tomds.training.reader.ranker TRAIN_FILE... --output FILE`."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid
from tqdm import tqdm

from tomds.data.examples import Example
from tomds.hub.encoders import untrained
from tomds.selection.cluster import Cluster
from tomds.selection.features import lexical_features
from tomds.selection.ranker import SentenceRanker, Shortlist, with_standardized
from tomds.selection.selection import stands_alone
from tomds.selection.terms import Terms, find_terms, terms_in
from tomds.text.topic import Topic
from tomds.text.words import words
from tomds.training.reader.command import SUMMARY_FILES, examples_by_cluster, parse_arguments, save
from tomds.training.reader.labels import References
from tomds.training.reader.loop import fit

Item = TypeVar("Item")

_WITHOUT_TOPIC = 0.1  # the share of clusters that are also seen with no topic
_CLUSTERS_A_FILE = 300  # in each epoch
_SHORT_REFERENCE_PRIOR = 20  # words


class Labelled(NamedTuple):
    cluster: Cluster
    topic: Topic
    summaries: list[str]
    densities: Tensor


class Counted(NamedTuple):
    terms: Terms
    uses: Tensor  # [references, terms]
    lengths: Tensor


def label(clusters: Sequence[Sequence[Example]], lexicon: frozenset[str]) -> list[Labelled]:
    labelled = []
    for examples in tqdm(clusters, desc="labelling", leave=False):
        cluster = Cluster(examples[0].documents, lexicon)
        asked = [(Topic.parse(example.topic), list(example.summaries)) for example in examples]
        if random.random() < _WITHOUT_TOPIC:  # the main content is what all its topics' summaries draw on
            asked.append((Topic(), [summary for _, summaries in asked for summary in summaries]))
        for topic, summaries in asked:
            references = References(summaries)
            densities = torch.tensor([references.density(sentence.text) for sentence in cluster.sentences])
            if densities.any():
                labelled.append(Labelled(cluster, topic, summaries, densities))
    return labelled


def train_first_pass(ranker: SentenceRanker, files: Sequence[Sequence[Labelled]], epochs: int) -> None:
    def prepared(item: Labelled) -> tuple[Tensor, Tensor]:
        rows = np.flatnonzero(stands_alone(item.cluster))
        return with_standardized(lexical_features(item.cluster, item.topic))[rows], item.densities[rows]

    def loss(batch: list[tuple[Tensor, Tensor]]) -> Tensor:
        return torch.stack([listwise_loss(ranker.first_pass(features), labels) for features, labels in batch]).mean()

    fit(ranker.first_pass, _epochs([list(map(prepared, file)) for file in files], epochs), loss, learning_rate=5e-3)


def train_head(ranker: SentenceRanker, files: Sequence[Sequence[tuple[Shortlist, Tensor]]], epochs: int) -> None:
    def loss(batch: list[tuple[Shortlist, Tensor]]) -> Tensor:
        return torch.stack([listwise_loss(ranker.head(shortlist), labels) for shortlist, labels in batch]).mean()

    fit(ranker.head, _epochs(files, epochs), loss, learning_rate=3e-3)


def train_term_head(ranker: SentenceRanker, files: Sequence[Sequence[Counted]], epochs: int) -> None:
    def loss(batch: list[Counted]) -> Tensor:
        return torch.stack(
            [count_loss(ranker.term_head(terms, lengths), uses, lengths) for terms, uses, lengths in batch]
        ).mean()

    fit(ranker.term_head, _epochs(files, epochs), loss, learning_rate=1e-2)


def counted(ranker: SentenceRanker, item: Labelled, shortlist: Shortlist) -> Counted:
    terms = find_terms(item.cluster, item.topic, ranker.scored(shortlist), ranker.look_up)
    counts = [Counter(terms_in(summary)) for summary in item.summaries]
    uses = torch.tensor([[count[name] for name in terms.names] for count in counts])
    return Counted(terms, uses, torch.tensor([len(words(summary)) + 1.0 for summary in item.summaries]))


def count_loss(odds: Tensor, uses: Tensor, lengths: Tensor) -> Tensor:
    """A term is used or not, and then again until it is not. Long references weigh no more than short ones."""
    first, again = odds.unbind(-1)
    used = logsigmoid(first) + (uses - 1) * logsigmoid(again) + logsigmoid(-again)
    return -(torch.where(uses > 0, used, logsigmoid(-first)).sum(1) / (lengths + _SHORT_REFERENCE_PRIOR)).mean()


def shortlisted(ranker: SentenceRanker, item: Labelled) -> tuple[Shortlist, Tensor]:
    shortlist = ranker.shortlist(item.cluster, item.topic)
    return shortlist, item.densities[shortlist.rows]


def listwise_loss(scores: Tensor, densities: Tensor) -> Tensor:
    """Squaring the labels puts the effort at the top of the list, where the summary comes from."""
    wanted = densities.square() / densities.square().sum().clamp(min=1e-9)
    return -(scores.log_softmax(-1) * wanted).sum(-1).mean()


def _epochs(files: Sequence[Sequence[Item]], count: int) -> list[list[list[Item]]]:
    """Batches of one cluster from each file, so that every kind of task weighs the same."""
    return [[[random.choice(file) for file in files] for _ in range(_CLUSTERS_A_FILE)] for _ in range(count)]


def main() -> None:
    arguments = parse_arguments(__doc__, SUMMARY_FILES, epochs=5)
    ranker = untrained(SentenceRanker).eval()
    files = [label(examples_by_cluster(file), ranker.lexicon) for file in arguments.data]
    train_first_pass(ranker, files, arguments.epochs)
    ranker.accelerate()
    shortlists = [[shortlisted(ranker, item) for item in tqdm(file, desc="encoding", leave=False)] for file in files]
    train_head(ranker, shortlists, arguments.epochs)
    counts = [
        [counted(ranker, item, shortlist) for item, (shortlist, _) in zip(*pair, strict=True)]
        for pair in zip(files, shortlists, strict=True)
    ]
    train_term_head(ranker, counts, arguments.epochs)
    save(ranker, arguments)


if __name__ == "__main__":
    main()
