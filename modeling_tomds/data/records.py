"""Streams the raw rows of a file or a Hub dataset, each with the place that an error should name."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

from tomds.data.row_formats import (
    CSV_SUFFIXES,
    JSON_LINES_SUFFIXES,
    JSON_SUFFIXES,
    Row,
    csv_rows,
    json_line_rows,
    json_rows,
)
from tomds.errors import TomdsError

Source = str | PathLike[str] | Iterable[Mapping[str, Any]]

FILE_TYPES = (*JSON_SUFFIXES, *CSV_SUFFIXES, ".parquet")
SPLITS_BY_PREFERENCE = ("validation", "dev", "test")

_PARQUET_BATCH = 100  # rows, each of which may be a large cluster


class Record(NamedTuple):
    place: str
    fields: Any  # a TomdsError if the row could not be parsed


def read_records(source: Source, split: str | None = None, key_columns: Sequence[str] = ()) -> Iterator[Record]:
    """In CSV, the header is the first row that names one of `key_columns`, or else the first row."""
    if not isinstance(source, str | PathLike):
        return (Record(f"row {number}", row) for number, row in enumerate(source, 1))
    name = fspath(source)
    file_type = Path(name.lower().removesuffix(".gz")).suffix
    if Path(name).is_file():
        return _read_file(name, file_type, key_columns)
    if file_type in FILE_TYPES:
        raise TomdsError(f"{name}: no such file")
    return _read_dataset(name, split)


def _read_file(path: str, file_type: str, key_columns: Sequence[str]) -> Iterator[Record]:
    if file_type not in FILE_TYPES:
        raise TomdsError(f"{path}: unknown file type; use one of {', '.join(FILE_TYPES)}")
    if file_type == ".parquet":
        yield from _read_parquet(path)
        return
    opener = gzip.open if path.lower().endswith(".gz") else open
    try:
        # Undecodable bytes become lone surrogates, so that they spoil only the row that holds them.
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            rows: Iterator[Row]
            if file_type in CSV_SUFFIXES:
                rows = (row._replace(fields=_cell_values(row.fields)) for row in csv_rows(file, key_columns))
            else:
                rows = json_line_rows(file) if file_type in JSON_LINES_SUFFIXES else json_rows(file)
            for number, line, fields in rows:
                yield Record(f"{path}, line {line}" if line else f"{path}, row {number}", fields)
    except TomdsError as error:
        raise TomdsError(f"{path}: {error}") from error
    except (OSError, EOFError, zlib.error) as error:
        raise TomdsError(f"{path}: cannot be read: {error}") from error


def _cell_values(cells: dict[str, Any] | TomdsError) -> dict[str, Any] | TomdsError:
    """A cell holds a JSON list or object, or else plain text."""
    if isinstance(cells, TomdsError):
        return cells
    if (present := sum(cell is not None for cell in cells.values())) < len(cells):
        return TomdsError(f"has {present} cells, but the header has {len(cells)}")
    for column, cell in cells.items():
        if cell.startswith(("[", "{")):
            with suppress(json.JSONDecodeError):
                cells[column] = json.loads(cell)
    return cells


def _read_parquet(path: str) -> Iterator[Record]:
    import pyarrow.parquet

    try:
        with open(path, "rb") as file:  # a name would be taken for a pattern or an address
            batches = pyarrow.parquet.ParquetFile(file).iter_batches(_PARQUET_BATCH)
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield Record(f"{path}, row {number}", row)
    except (OSError, pyarrow.ArrowException) as error:
        raise TomdsError(f"{path}: cannot be read: {error}") from error


def _read_dataset(name: str, split: str | None) -> Iterator[Record]:
    """`name` is a Hub id or a folder, with `:CONFIG` after it if the dataset has several."""
    import datasets  # takes seconds to import, and files do without it

    path, config = name.rsplit(":", 1) if ":" in name and not Path(name).exists() else (name, None)
    try:
        splits = datasets.load_dataset(path, config, streaming=True)
        split = split or next(known for known in (*SPLITS_BY_PREFERENCE, *splits) if known in splits)
        if split not in splits:
            raise ValueError(f"it has no split {split!r}, only {', '.join(splits)}")
        for number, row in enumerate(splits[split], 1):
            yield Record(f"{name}, row {number}", row)
    except (OSError, ValueError, datasets.exceptions.DatasetsError) as error:
        if str(error).startswith("Config name is missing"):
            configs = ", ".join(datasets.get_dataset_config_names(path))
            raise TomdsError(f"{name}: has several configs; write {path}:CONFIG, with one of {configs}") from error
        raise TomdsError(f"{name}: cannot be read as a file or a Hub dataset: {error}") from error
