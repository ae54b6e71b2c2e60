"""Train the selector, then its planner: `python -m tomds.training.reader.selector TRAIN_FILE... --output FILE`."""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from tomds.hub.encoders import model_file, untrained
from tomds.selection.matching import topic_match
from tomds.selection.planner import ANSWERS, CITED
from tomds.selection.ranker import SentenceRanker
from tomds.selection.selector import Selector, Window
from tomds.training.reader.citations import Citations, load_citations
from tomds.training.reader.command import CITED_FILES, parse_arguments, save
from tomds.training.reader.loop import fit, in_rounds
from tomds.training.reader.planner import planner_example, train_planner

_FROZEN_LAYERS = 3
_BATCH_TOKENS = 2400
_CITING_WINDOWS, _CLOSE_WINDOWS = 4, 2  # of a long cluster; one more is drawn from the rest
_WITH_FOREIGN_TOPIC = 0.06
_UNCITED_WEIGHT = 0.15  # an uncited sentence may still answer the topic
_LEANS_WEIGHT = 0.4  # a cluster's sentences come up again with each of its topics


class LabelledTopic(NamedTuple):
    windows: list[Window]
    verdicts: Tensor  # [sentences, VERDICTS]
    weights: Tensor
    headings: Tensor  # empty if they were not labelled


def with_foreign_topics(items: Sequence[Citations]) -> Iterator[Citations]:
    """Clusters of different kinds of source do not answer each other's labelled topics, nor one subject's another's."""
    labelled = [item for item in items if item.is_marked or item.is_written]
    for item in items:
        yield item
        if labelled and random.random() < _WITH_FOREIGN_TOPIC:
            other = random.choice(labelled)
            kinds = {each.name.partition("/")[0] for each in (item, other)}
            if len(kinds) > 1 or (kinds == {"wiki"} and other.name != item.name):
                yield item.unanswered(other.topic)


def labelled_topic(selector: Selector, ranker: SentenceRanker, item: Citations) -> LabelledTopic:
    """The windows that hold the answer, and those most likely to be taken for it."""
    cluster, rows = item.cluster, item.seen
    if rows is None:
        rows = np.union1d(ranker.shortlist(cluster, item.topic).rows, np.array(sum(item.groups, []), int))
    windows = selector.windows(cluster, item.topic.text, rows.tolist())
    random.shuffle(windows)
    match = topic_match(cluster, item.topic, ranker).shares + np.random.uniform(0, 0.15, len(item.cited))
    citing = [window for window in windows if item.cited[window.rows].max() > 0.4]
    others = [window for window in windows if window not in citing]
    others[1:] = sorted(others[1:], key=lambda window: -match[window.rows].max())
    windows = citing[:_CITING_WINDOWS] + others[: 1 + _CLOSE_WINDOWS]

    shown, structure = [row for window in windows for row in window.rows], item.structure
    answers, is_certain = item.answers[shown], item.is_marked or not item.groups
    opens = np.isin(shown, item.groups[0] if item.groups else [])
    leans = np.isin(shown, list(structure.antecedents) if structure else [])
    weights = np.broadcast_arrays(
        1 + item.cited[shown],
        np.maximum(answers, 1.0 if is_certain else _UNCITED_WEIGHT),
        0.5 * (item.is_marked or item.is_written) * answers,
        _LEANS_WEIGHT * (structure is not None),
    )
    headings = [
        (cluster.sentences[window.rows[0]].document, heading) in structure.needed_headings
        for window in windows
        for heading in window.headings
        if structure
    ]
    columns = np.stack([item.worth[shown], answers, opens, leans], 1), np.stack(weights, 1), headings
    return LabelledTopic(windows, *(torch.tensor(each, dtype=torch.float32) for each in columns))


def topics_loss(selector: Selector, batch: list[LabelledTopic]) -> Tensor:
    _, verdicts, headings = selector([window for each in batch for window in each.windows])
    by_topic = verdicts.float().split([len(each.verdicts) for each in batch])
    counts = [sum(len(window.headings) for window in each.windows) for each in batch]
    total = torch.zeros(())
    for each, given, needed in zip(batch, by_topic, headings.float().split(counts), strict=True):
        total += cross_entropy(given, each.verdicts, each.weights, reduction="sum")
        total += _LEANS_WEIGHT * cross_entropy(needed[: len(each.headings)], each.headings, reduction="sum")
        # A topic is refused by its best sentence, so that one is trained too; and so is the order of them all.
        total += 2 * cross_entropy(given[:, ANSWERS].max(), each.verdicts[:, ANSWERS].max())
        worth = each.verdicts[:, CITED]
        total -= 2 * (given[:, CITED].log_softmax(0) * worth).sum() / worth.sum().clamp(min=1) ** 0.5
    return total / 100


def batches_of(topics: Sequence[LabelledTopic]) -> list[list[LabelledTopic]]:
    """Shuffled, and of about equal size."""
    shuffled = random.sample(topics, len(topics))
    passed = np.cumsum([sum(len(window.ids) for window in each.windows) for each in shuffled]) // _BATCH_TOKENS
    return [[each for each, _ in group] for _, group in groupby(zip(shuffled, passed, strict=True), itemgetter(1))]


def train_encoder(selector: Selector, ranker: SentenceRanker, items: Sequence[Citations], epochs: int) -> None:
    selector.encoder.encoder.layer[_FROZEN_LAYERS:].requires_grad_(True)
    rounds = [batches_of([labelled_topic(selector, ranker, item) for item in items]) for _ in range(epochs)]
    batches = in_rounds([batch for each in rounds for batch in each])
    fit(selector, batches, lambda batch: topics_loss(selector, batch), learning_rate=1.2e-4, mixed=True)


def main() -> None:
    arguments = parse_arguments(__doc__, CITED_FILES, epochs=2)
    ranker, selector = SentenceRanker.load(model_file(SentenceRanker)), untrained(Selector)
    files = load_citations(arguments.data, arguments.sources)
    items = list(with_foreign_topics([item for file in files for item in file]))
    train_encoder(selector, ranker, [item for item in items if not item.is_held_out], arguments.epochs)
    train_planner(selector.planner, [planner_example(selector, ranker, item) for item in items])
    save(selector, arguments)


if __name__ == "__main__":
    main()
