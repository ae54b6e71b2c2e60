"""A user's files as `datasets` of one schema, kept on disk or streamed."""

import json
import random
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from datasets import Dataset, Features, IterableDataset, List, Value
from datasets.exceptions import DatasetGenerationError

from tomds.data.examples import iter_rows
from tomds.errors import TomdsError
from tomds.text.documents import Document, check_document
from tomds.training.cache_keys import cache_key, file_stamp

# A topic is a phrase, a list or a dict, and a column has one type, so this one holds JSON.
_TEXT = Value("string")
_SCHEMA = Features(
    {"id": _TEXT, "topic": _TEXT, "max_words": Value("int32")}
    | dict.fromkeys(("documents", "titles", "dates", "summaries"), List(_TEXT))
)


class DataFile(NamedTuple):
    name: str  # a path, or the id of a Hub dataset
    cap: int | None
    split: str | None  # of a Hub dataset

    @classmethod
    def parse(cls, text: str, data_dir: str | None, cap: int | None, split: str | None) -> "DataFile":
        """From `FILE` or `FILE:N`."""
        name, _, count = text.rpartition(":")
        name, cap = (name, int(count)) if name and count.isdecimal() else (text, cap)
        if cap == 0:
            raise TomdsError(f"{text}: take at least one example, or leave the file out")
        if data_dir and Path(data_dir, name).exists():
            name = str(Path(data_dir, name))
        return cls(name, cap, split)


def load(file: DataFile, seed: int, cache_dir: str | None = None) -> Dataset:
    """Every row is checked here, before any slow work starts."""
    key = cache_key(__name__, file_stamp(file.name), file.split)
    rows = generated(_rows, _SCHEMA, gen_kwargs={"file": file}, fingerprint=key, cache_dir=cache_dir)
    return sampled(rows, file.cap, seed)


def sampled(rows: Dataset, cap: int | None, seed: int) -> Dataset:
    """In file order, so that neighbouring topics of one cluster share the reader's work."""
    if cap is None or cap >= len(rows):
        return rows
    return rows.select(sorted(random.Random(seed).sample(range(len(rows)), cap)))


def documents_of(row: Mapping[str, Any]) -> list[Document]:
    records = zip(row["documents"], row["titles"], row["dates"], strict=True)
    return [Document(text, title=title, date=date) for text, title, date in records]


def stream(file: DataFile) -> IterableDataset:
    """A cap takes the first rows: a stream cannot be drawn from without reading all of it."""
    rows = IterableDataset.from_generator(_rows, _SCHEMA, gen_kwargs={"file": file})
    return rows if file.cap is None else rows.take(file.cap)


def generated(rows: Callable[..., Iterator[dict[str, Any]]], schema: Features, **options: Any) -> Dataset:
    """`Dataset.from_generator`, which would hide the message about a bad row behind one of its own."""
    try:
        return Dataset.from_generator(rows, schema, **options)
    except DatasetGenerationError as error:
        if isinstance(error.__cause__, TomdsError):
            raise error.__cause__ from None
        raise
    except ValueError as error:
        if "corresponds to no data" in str(error):
            raise TomdsError("the data holds no example with both a source and a summary") from error
        raise


def _rows(file: DataFile) -> Iterator[dict[str, Any]]:
    row = None
    for row in iter_rows(file.name, split=file.split):
        if isinstance(row, TomdsError):
            raise row
        documents = [check_document(document, row.id) for document in row.documents]
        yield {
            "id": row.id,
            "topic": json.dumps(row.topic),
            "max_words": row.max_words,
            "documents": row.texts,
            "titles": [document.title for document in documents],
            "dates": [document.date for document in documents],
            "summaries": row.summaries,
        }
    if row is None:
        raise TomdsError(f"{file.name} holds no examples")
