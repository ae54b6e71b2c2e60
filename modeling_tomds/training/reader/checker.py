"""Train the checker: `python -m tomds.training.reader.checker LABEL_FILE... --output FILE`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor

from tomds.data.records import read_records
from tomds.hub.encoders import untrained
from tomds.summary.checker import CONTRADICTS, ENTAILS, NEITHER, Checker, framed
from tomds.training.reader.command import parse_arguments, save
from tomds.training.reader.loop import fit, in_batches, in_rounds

_BATCH_TOKENS = 1200
# For each label, the head that gives it and the classes that count as right.
_ANSWERS = {
    "true": ("support_head", [ENTAILS]),
    "false": ("support_head", [CONTRADICTS, NEITHER]),
    "garbled": ("support_head", [CONTRADICTS, NEITHER]),
    "same": ("comparison_head", [ENTAILS]),
    "conflict": ("comparison_head", [CONTRADICTS]),
    "neither": ("comparison_head", [NEITHER]),
}


class JudgedPair(NamedTuple):
    first: str
    second: str
    label: str


def read_pairs(file: str) -> Iterator[JudgedPair]:
    """A row judges a `sentence` against a `premise`, or compares a `first` statement with a `second`."""
    for _, row in read_records(file):
        if "first" in row:
            first, second = (framed([(row[side]["context"], row[side]["text"])]) for side in ("first", "second"))
            yield JudgedPair(first, second, row["label"])
            continue
        premise = row["premise"].replace(" || ", " ")
        yield JudgedPair(premise, row["sentence"], row["label"])
        if row.get("correction"):
            yield JudgedPair(premise, row["correction"], "true")


def pair_loss(checker: Checker, batch: Sequence[JudgedPair]) -> Tensor:
    states = checker([(pair.first, pair.second) for pair in batch])
    losses = []
    for pair, state in zip(batch, states, strict=True):
        head, classes = _ANSWERS[pair.label]
        losses.append(-checker.get_submodule(head)(state).float().log_softmax(0)[classes].logsumexp(0))
    return torch.stack(losses).sum() / 12


def with_lora(checker: Checker) -> Checker:
    lora = LoraConfig(r=32, lora_alpha=32, target_modules=["query_proj", "key_proj", "value_proj", "dense"])
    inject_adapter_in_model(lora, checker.encoder)
    return checker


def batches_of(checker: Checker, pairs: Sequence[JudgedPair]) -> list[list[JudgedPair]]:
    sizes = {pair: len(checker.tokenizer.encode(pair.first, pair.second)) for pair in pairs}
    return in_batches(pairs, sizes.__getitem__, _BATCH_TOKENS)


def main() -> None:
    arguments = parse_arguments(__doc__, "files of judged sentences or compared statements, as in hub/labels", epochs=2)
    checker = with_lora(untrained(Checker))
    pairs = [pair for file in arguments.data for pair in read_pairs(file)]
    batches = [batch for _ in range(arguments.epochs) for batch in batches_of(checker, pairs)]
    fit(checker, in_rounds(batches), lambda batch: pair_loss(checker, batch), learning_rate=4e-4, mixed=True)
    save(checker, arguments)


if __name__ == "__main__":
    main()
