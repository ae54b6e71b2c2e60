"""Train the selector, then its planner: `python -m tomds.training.reader.selector TRAIN_FILE... --output FILE`."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from tomds.hub.encoders import model_file, untrained
from tomds.selection.cluster import Cluster
from tomds.selection.matching import topic_match
from tomds.selection.ranker import SentenceRanker
from tomds.selection.selector import Selector, Window
from tomds.training.reader.citations import Citations, load_citations
from tomds.training.reader.command import CITED_FILES, parse_arguments, save
from tomds.training.reader.loop import fit, in_batches, in_rounds
from tomds.training.reader.planner import planner_example, train_planner

_FROZEN_LAYERS = 2
_BATCH_TOKENS = 2000
_CITING_WINDOWS, _CLOSE_WINDOWS = 4, 2  # of a long cluster; one more is drawn from the rest
_WITH_FOREIGN_TOPIC = 0.06
_UNCITED_WEIGHT = 0.15  # an uncited sentence may still answer the topic


class LabelledWindow(NamedTuple):
    window: Window
    cited: Tensor
    answers_weights: Tensor
    is_certain: bool  # whether it is known if any of its sentences answers


def with_foreign_topics(items: Sequence[Citations]) -> Iterator[Citations]:
    """Clusters of different kinds of source do not answer each other's labelled topics."""
    labelled = [item for item in items if item.is_marked or item.is_written]
    for item in items:
        yield item
        if labelled and random.random() < _WITH_FOREIGN_TOPIC:
            other = random.choice(labelled)
            if other.name.partition("/")[0] != item.name.partition("/")[0]:
                yield replace(item, topic=other.topic, cited=0 * item.cited, groups=[], is_foreign=True)


def labelled_windows(selector: Selector, ranker: SentenceRanker, item: Citations) -> Iterator[LabelledWindow]:
    cluster: Cluster = item.cluster
    rows = item.seen
    if rows is None:
        rows = np.union1d(ranker.shortlist(cluster, item.topic).rows, np.array(sum(item.groups, []), int))
    windows = selector.windows(cluster, item.topic.text, rows.tolist())
    random.shuffle(windows)
    match = topic_match(cluster, item.topic, ranker).shares
    citing = [window for window in windows if item.cited[window.rows].max() > 0.4]
    others = [window for window in windows if window not in citing]
    others[1:] = sorted(others[1:], key=lambda window: -match[window.rows].max())
    is_certain = item.is_marked or not item.groups
    for window in citing[:_CITING_WINDOWS] + others[: 1 + _CLOSE_WINDOWS]:
        cited = torch.tensor(item.cited[window.rows], dtype=torch.float32)
        weights = torch.where(cited > 0.4, 1.0, (0.5 if item.groups else 1.0) if is_certain else _UNCITED_WEIGHT)
        yield LabelledWindow(window, cited, weights, is_certain or window in citing)


def window_loss(selector: Selector, batch: list[LabelledWindow]) -> Tensor:
    cited, answers = selector([each.window for each in batch])[1].float().T
    wanted, weights = (torch.cat(columns) for columns in zip(*(each[1:3] for each in batch), strict=True))
    total = cross_entropy(cited, wanted, 1 + wanted, reduction="sum")
    total += cross_entropy(answers, (wanted > 0.4).float(), weights, reduction="sum")
    sizes = [len(each.cited) for each in batch]
    for each, ranked, answering in zip(batch, cited.split(sizes), answers.split(sizes), strict=True):
        # A topic is refused by its best sentence, so that one is trained too; and so is the order within a window.
        total += each.is_certain * cross_entropy(answering.max(), (each.cited.max() > 0.4).float())
        total -= (ranked.log_softmax(0) * each.cited).sum() / each.cited.sum().clamp(min=1) ** 0.5
    return total / 100


def train_encoder(selector: Selector, ranker: SentenceRanker, items: Sequence[Citations], epochs: int) -> None:
    selector.encoder.encoder.layer[_FROZEN_LAYERS:].requires_grad_(True)
    batches = []
    for _ in range(epochs):
        windows = [window for item in items for window in labelled_windows(selector, ranker, item)]
        batches += in_batches(windows, lambda each: len(each.window.ids), _BATCH_TOKENS)
    fit(selector, in_rounds(batches), lambda batch: window_loss(selector, batch), learning_rate=1.5e-4, mixed=True)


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
