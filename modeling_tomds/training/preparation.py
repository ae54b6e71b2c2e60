"""Ranking, parsing and tokenizing a dataset, with the code that inference uses."""

import hashlib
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
from tomds.summary.inputs import encode_reading
from tomds.text.documents import Document
from tomds.text.words import count_words
from tomds.tokenization_tomds import TomdsTokenizer
from tomds.training.cache_keys import cache_key
from tomds.training.targets import supported_target

logger = logging.getLogger(__name__)

_WORDS_PER_REFERENCE_WORD = 1.2
_ID_COLUMNS = (
    "input_ids", "attention_mask", "paragraph_ids", "sentence_ids", "document_ids", "edu_ids", "edu_heads", "topic_ids",
    "labels",
)  # fmt: skip
_INPUTS = {
    **{name: List(Value("int32")) for name in _ID_COLUMNS},
    "paragraph_graph": List(List(Value("int8"))),
    "topic_weights": List(Value("float32")),
}
_SCHEMA = Features({**_INPUTS, "references": List(Value("string")), "status": Value("string")})


@dataclass(frozen=True)
class Preparation:
    """Turns a row of `examples` into the model's inputs and labels."""

    tokenizer: TomdsTokenizer
    targets: str = "reference"
    max_words: Sequence[int] = ()
    seed: int = 0

    def __call__(self, row: Mapping[str, Any]) -> dict[str, Any]:
        # Seeded by the row, so that neither its place nor the number of workers matters.
        draw = random.Random(f"{self.seed} {row['id']} {row['topic']}")
        reference = draw.choice(row["summaries"])
        fitting = max(round(_WORDS_PER_REFERENCE_WORD * count_words(reference)), 1)
        records = zip(row["documents"], row["titles"], row["dates"], strict=True)
        documents = [Document(text, title=title, date=date) for text, title, date in records]
        reading = self.tokenizer.read(
            documents, json.loads(row["topic"]), row["max_words"] or draw.choice(self.max_words or [fitting])
        )
        if reading.status != "ok":
            return _skipped(reading.status)
        target = supported_target(reading, row["summaries"]) if self.targets == "supported" else reference
        if not target.strip():
            return _skipped("no_target")
        labels = self.tokenizer.encode_summary(target)
        features = encode_reading(self.tokenizer, reading)
        return {**features, "labels": labels, "references": row["summaries"], "status": "ok"}

    def key(self, rows: Dataset) -> str:
        tokenizer = self.tokenizer
        vocabulary = json.loads(tokenizer.backend_tokenizer.to_str()) | {"padding": None, "truncation": None}
        reader = [hashlib.sha256(Path(f).read_bytes()).digest() for f in (tokenizer.ranker_file, tokenizer.parser_file)]
        sizes = tokenizer.read_ratio, tokenizer.max_paragraphs, tokenizer.max_paragraph_tokens
        settings = *sizes, tokenizer.model_max_length, self.targets, list(self.max_words), self.seed
        return cache_key(__name__, rows._fingerprint, vocabulary, reader, settings)


def prepare(rows: Dataset, preparation: Preparation, name: str, workers: int | None = None) -> Dataset:
    """Runs once: the result is cached beside `rows`. Examples with nothing to learn from are left out."""
    threads = torch.get_num_threads()
    if workers and workers > 1:
        torch.set_num_threads(1)  # a forked worker would wait for ever on its parent's thread pool
    try:
        prepared = rows.map(
            preparation,
            remove_columns=rows.column_names,
            features=_SCHEMA,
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

    prepared = rows.map(preparation, remove_columns=rows.column_names, features=_SCHEMA)
    return prepared.filter(is_kept, input_columns="status")


def _is_ok(status: str) -> bool:
    return status == "ok"


def _skipped(status: str) -> dict[str, Any]:
    return {**{name: [] for name in _SCHEMA}, "status": status}
