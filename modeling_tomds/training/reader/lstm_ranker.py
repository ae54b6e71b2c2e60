"""Train the paper's ranker: `python -m tomds.training.reader.lstm_ranker TRAIN_FILE... --output FILE`."""

import random
import tempfile
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import Trainer, TrainingArguments

from tomds.data.examples import Example
from tomds.hub.encoders import untrained
from tomds.selection.cluster import Cluster
from tomds.selection.lstm_ranker import LstmRanker
from tomds.text.documents import check_documents
from tomds.text.topic import Topic
from tomds.training.reader.command import SUMMARY_FILES, examples_by_cluster, parse_arguments, save
from tomds.training.reader.labels import References

Row = dict[str, Any]

_PARAGRAPHS_A_CLUSTER = 24


def paragraph_rows(examples: Sequence[Example]) -> list[Row]:
    """Paragraphs of one cluster, each labelled with its ROUGE-2 recall for one of the cluster's topics."""
    paragraphs = Cluster.read(check_documents(examples[0].documents)).paragraphs
    topics = [(Topic.parse(example.topic).text, References(example.summaries)) for example in examples]
    pairs = [(paragraph.text, *topic) for paragraph in paragraphs for topic in topics]
    return [
        {"topic": topic, "paragraph": text, "label": references.bigram_recall(text)}
        for text, topic, references in random.sample(pairs, min(len(pairs), _PARAGRAPHS_A_CLUSTER))
    ]


def train(ranker: LstmRanker, rows: Sequence[Row], epochs: int) -> None:
    def collate(batch: list[Row]) -> dict[str, Tensor]:
        return {
            "topic_ids": ranker.padded_ids([row["topic"] for row in batch]),
            "paragraph_ids": ranker.padded_ids([row["paragraph"] for row in batch]),
            "labels": torch.tensor([row["label"] for row in batch]),
        }

    # Labels are near zero; starting there spares the first steps from learning it.
    torch.nn.init.constant_(
        ranker.get_parameter("score.1.bias"), torch.tensor([row["label"] for row in rows]).mean().logit(1e-4).item()
    )
    with tempfile.TemporaryDirectory() as scratch:
        settings = TrainingArguments(
            scratch,
            num_train_epochs=epochs,
            per_device_train_batch_size=32,
            learning_rate=1e-3,
            remove_unused_columns=False,
            save_strategy="no",
            dataloader_pin_memory=False,
        )
        Trainer(ranker, settings, collate, rows).train()


def main() -> None:
    arguments = parse_arguments(__doc__, SUMMARY_FILES, epochs=1)
    clusters = [cluster for file in arguments.data for cluster in examples_by_cluster(file)]
    ranker = untrained(LstmRanker)
    train(ranker, [row for cluster in clusters for row in paragraph_rows(cluster)], arguments.epochs)
    save(ranker, arguments)


if __name__ == "__main__":
    main()
