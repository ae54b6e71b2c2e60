"""Selecting, aligning, parsing and tokenizing a dataset, with the code that inference uses."""

import json
import logging
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset, Features, IterableDataset, List, Value

from tomds.errors import TomdsError
from tomds.network.sentence_rows import IGNORED_LABEL
from tomds.saving.identity import file_digest
from tomds.text.words import count_words
from tomds.tokenization_tomds import TomdsTokenizer
from tomds.training.cache_keys import cache_key
from tomds.training.examples import documents_of

logger = logging.getLogger(__name__)

_WORDS_PER_REFERENCE_WORD = 1.2
_IDS, _TEXT = List(Value("int32")), Value("string")
_INPUTS = {
    **dict.fromkeys(("input_ids", "attention_mask", "paragraph_ids", "edu_ids", "edu_heads", "topic_ids"), _IDS),
    "paragraph_graph": List(List(Value("int8"))),
    "topic_weights": List(Value("float32")),
}
_BESIDE_INPUTS = {"labels": _IDS, "references": List(_TEXT), "length": Value("int32"), "status": _TEXT}
_WHOLE_SUMMARY = Features({**_INPUTS, "sentence_ids": _IDS, "document_ids": _IDS, **_BESIDE_INPUTS})
_BY_SENTENCE = Features({**{name: List(kind) for name, kind in _INPUTS.items()}, **_BESIDE_INPUTS})


@dataclass(frozen=True)
class Preparation:
    """Turns a row of `examples` into the model's inputs and labels."""

    tokenizer: TomdsTokenizer
    max_words: Sequence[int] = ()
    seed: int = 0

    def __call__(self, row: Mapping[str, Any]) -> dict[str, Any]:
        # Seeded by the row, so that neither its place nor the number of workers matters.
        draw = random.Random(f"{self.seed} {row['id']} {row['topic']}")
        reference = draw.choice(row["summaries"])
        fitting = max(round(_WORDS_PER_REFERENCE_WORD * count_words(reference)), 1)
        words = row["max_words"] or draw.choice(self.max_words or [fitting])
        reading = self.tokenizer.read(documents_of(row), json.loads(row["topic"]), words)
        if reading.status != "ok":
            return self.skipped(reading.status)
        features = self.tokenizer.encode_reading(reading, words, reference)
        if features["labels"] == [IGNORED_LABEL]:
            return self.skipped("no_aligned_sentence")
        return self.example(features, row["summaries"])

    @property
    def schema(self) -> Features:
        return _BY_SENTENCE if self.tokenizer.sentence_task else _WHOLE_SUMMARY

    def example(self, features: dict[str, list[Any]], references: list[str]) -> dict[str, Any]:
        """`length` is for Trainer, which can group examples by it."""
        inputs, labels = [features["input_ids"]], features["labels"]
        if self.tokenizer.sentence_task:  # it is scored on the sentences that it has the evidence for
            sentences = self.tokenizer.decode(labels).replace(self.tokenizer.bos_token, "")
            inputs, references = features["input_ids"], [sentences.replace(self.tokenizer.eos_token, " ").strip()]
        return {**features, "references": references, "length": sum(map(len, inputs)) + len(labels), "status": "ok"}

    def skipped(self, status: str) -> dict[str, Any]:
        return {**{name: [] for name in self.schema}, "length": 0, "status": status}

    def key(self, rows: Dataset) -> str:
        tokenizer = self.tokenizer
        vocabulary = json.loads(tokenizer.backend_tokenizer.to_str()) | {"padding": None, "truncation": None}
        reader = [file_digest(Path(file)) for file in tokenizer.reader_files]
        sizes = tokenizer.read_ratio, tokenizer.max_paragraphs, tokenizer.max_paragraph_tokens
        settings = *sizes, tokenizer.model_max_length, tokenizer.sentence_task, list(self.max_words), self.seed
        return cache_key(type(self).__module__, rows._fingerprint, vocabulary, reader, settings)


def prepare(rows: Dataset, preparation: Preparation, name: str, workers: int | None = None) -> Dataset:
    """Runs once: the result is cached beside `rows`. Examples with nothing to learn from are left out."""
    threads = torch.get_num_threads()
    if workers and workers > 1:
        torch.set_num_threads(1)  # a forked worker would wait for ever on its parent's thread pool
    try:
        prepared = rows.map(
            preparation,
            remove_columns=rows.column_names,
            features=preparation.schema,
            num_proc=workers if workers and workers > 1 else None,
            new_fingerprint=preparation.key(rows),
            desc=f"Reading {Path(name).name}",
        )
    finally:
        torch.set_num_threads(threads)
    skipped = Counter(status for status in prepared["status"] if status != "ok")
    causes = ", ".join(f"{count} {status}" for status, count in skipped.most_common())
    if skipped.total() == len(prepared):
        raise TomdsError(f"{name}: no example is left to learn from ({causes})")
    if skipped:
        logger.warning("%s: skipped %d of %d examples (%s)", name, skipped.total(), len(prepared), causes)
    return prepared.filter(_is_ok, input_columns="status") if skipped else prepared


def prepare_stream(rows: IterableDataset, preparation: Preparation, name: str) -> IterableDataset:
    skipped: Counter[str] = Counter()

    def is_kept(status: str) -> bool:
        if not _is_ok(status):
            skipped[status] += 1
            if skipped[status].bit_count() == 1:  # ever more rarely
                logger.warning("%s: skipped %d examples so far (%s)", name, skipped[status], status)
        return _is_ok(status)

    prepared = rows.map(preparation, remove_columns=rows.column_names, features=preparation.schema)
    return prepared.filter(is_kept, input_columns="status")


def _is_ok(status: str) -> bool:
    return status == "ok"
