"""Train the first pass: `python -m tomds.training.reader.ranker TRAIN_FILE... --output FILE`."""

import random

import torch
from torch import Tensor

from tomds.hub.encoders import untrained
from tomds.selection.ranker import SentenceRanker
from tomds.training.reader.citations import Citations, load_citations
from tomds.training.reader.command import CITED_FILES, parse_arguments, save
from tomds.training.reader.loop import fit

_BATCHES = 300  # in each epoch


def train(ranker: SentenceRanker, files: list[list[Citations]], epochs: int) -> None:
    """A batch has one topic from each file, so that every kind of task weighs the same."""

    def prepared(item: Citations) -> tuple[Tensor, Tensor]:
        return ranker.every_sentence(item.cluster, item.topic).features, torch.from_numpy(item.cited / item.cited.sum())

    def loss(batch: list[tuple[Tensor, Tensor]]) -> Tensor:
        losses = [-(ranker.first_pass(features).log_softmax(0) * wanted).sum() for features, wanted in batch]
        return torch.stack(losses).mean()

    examples = [[prepared(item) for item in file if item.groups and item.seen is None] for file in files]
    batches = [[[random.choice(file) for file in examples if file] for _ in range(_BATCHES)] for _ in range(epochs)]
    fit(ranker.first_pass, batches, loss, learning_rate=5e-3)


def main() -> None:
    arguments = parse_arguments(__doc__, CITED_FILES, epochs=5)
    ranker = untrained(SentenceRanker).eval()
    train(ranker, load_citations(arguments.data, arguments.sources), arguments.epochs)
    save(ranker, arguments)


if __name__ == "__main__":
    main()
