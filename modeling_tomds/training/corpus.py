"""All of one run's data: its training files together, and its validation files together."""

import random
from collections.abc import Iterator
from itertools import islice
from typing import Any

from datasets import Dataset, IterableDataset, concatenate_datasets, interleave_datasets

from tomds.errors import TomdsError
from tomds.tokenization_tomds import TomdsTokenizer
from tomds.training import examples, sentences
from tomds.training.arguments import DataArguments
from tomds.training.examples import DataFile
from tomds.training.preparation import Preparation, prepare, prepare_stream
from tomds.training.sentences import SentencePreparation

_SHUFFLE_BUFFER = 1000


class Corpus:
    def __init__(self, data: DataArguments, seed: int) -> None:
        self.data, self.seed = data, seed
        train = [DataFile.parse(text, data.data_dir, data.max_train_samples, "train") for text in data.train_file]
        validation = [DataFile.parse(text, data.data_dir, data.max_eval_samples, None) for text in data.validation_file]
        self.train_rows = [
            (file.name, examples.stream(file) if data.streaming else examples.load(file, seed, data.cache_dir))
            for file in train
        ]
        self.validation_rows = [(file.name, examples.load(file, seed, data.cache_dir)) for file in validation]
        labelled = [DataFile.parse(text, data.data_dir, data.max_train_samples, "train") for text in data.sentence_file]
        self.sentence_rows = [(file.name, sentences.load(file, seed, data.cache_dir)) for file in labelled]
        if data.held_out_share and not validation:
            splits = [(name, *_split(rows, data.held_out_share, seed, name)) for name, rows in self.train_rows]
            self.train_rows = [(name, kept) for name, kept, _ in splits]
            self.validation_rows = [(name, held_out) for name, _, held_out in splits]

    def texts(self, examples_per_file: int) -> Iterator[str]:
        """Training text, to learn a vocabulary from."""
        for _, rows in self.train_rows:
            for row in islice(rows, examples_per_file):
                yield from (*row["documents"], *row["summaries"])
        for _, rows in self.sentence_rows:
            for row in islice(rows, examples_per_file):
                yield from (*(excerpt["text"] for excerpt in row["excerpts"]), row["target"])

    def sample(self, count: int) -> Iterator[dict[str, Any]]:
        """At most so many rows of the training files, an equal share from each."""
        for _, rows in self.train_rows:
            share = max(count // len(self.train_rows), 1)
            yield from islice(rows, share) if self.data.streaming else examples.sampled(rows, share, self.seed)

    def train(self, tokenizer: TomdsTokenizer) -> Dataset | IterableDataset:
        if self.sentence_rows and not tokenizer.sentence_task:
            raise TomdsError(
                "--sentence_file needs a model that writes a sentence at a time; "
                "--tokenizer_overrides sentence_task=fuse makes this one such a model"
            )
        labelled = self._prepared(self.sentence_rows, SentencePreparation(tokenizer))
        if not self.data.streaming:
            return concatenate_datasets(self._prepared(self.train_rows, self._preparation(tokenizer)) + labelled)
        streams = [
            prepare_stream(rows.shuffle(self.seed, buffer_size=_SHUFFLE_BUFFER), self._preparation(tokenizer), name)
            for name, rows in self.train_rows
        ]
        streams += [rows.shuffle(self.seed).to_iterable_dataset() for rows in labelled]
        return interleave_datasets(streams, stopping_strategy="all_exhausted_without_replacement")

    def validation(self, tokenizer: TomdsTokenizer) -> Dataset | None:
        prepared = self._prepared(self.validation_rows, self._preparation(tokenizer))
        return concatenate_datasets(prepared) if prepared else None

    def _prepared(self, files: list[tuple[str, Dataset]], preparation: Preparation) -> list[Dataset]:
        return [prepare(rows, preparation, name, self.data.preprocessing_num_workers) for name, rows in files]

    def _preparation(self, tokenizer: TomdsTokenizer) -> Preparation:
        return Preparation(tokenizer, self.data.max_words, self.seed)


def _split(rows: Dataset, share: float, seed: int, name: str) -> tuple[Dataset, Dataset]:
    """The rows to train on and those held out, at least one of each, in file order."""
    if len(rows) < 2:
        raise TomdsError(f"{name}: one example cannot be both trained on and held out; give more, or --validation_file")
    count = min(max(round(share * len(rows)), 1), len(rows) - 1)
    held_out = set(random.Random(seed).sample(range(len(rows)), count))
    return rows.select(sorted(set(range(len(rows))) - held_out)), rows.select(sorted(held_out))
