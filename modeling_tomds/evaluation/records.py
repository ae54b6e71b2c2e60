"""Streams the raw rows of a file or a Hub dataset, each with the place that an error should name.

Text formats are parsed a row at a time: Arrow rejects a whole file for one bad row, and does not know its line.
"""

import csv
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any, NamedTuple

from tomds.errors import TomdsError

Source = str | PathLike[str] | Iterable[Mapping[str, Any]]

FILE_TYPES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet")
SPLITS_BY_PREFERENCE = ("validation", "dev", "test")
LONGEST_CSV_CELL = 2**31 - 1


class Record(NamedTuple):
    place: str
    fields: Any  # a TomdsError if the row could not be parsed


def read_records(source: Source, split: str | None = None) -> Iterator[Record]:
    if not isinstance(source, str | PathLike):
        return (Record(f"row {number}", row) for number, row in enumerate(source, 1))
    name = fspath(source)
    file_type = Path(name.lower().removesuffix(".gz")).suffix
    if Path(name).is_file():
        return _read_file(name, file_type)
    if file_type in FILE_TYPES:
        raise TomdsError(f"{name}: no such file")
    return _read_dataset(name, split, name)


def _read_file(path: str, file_type: str) -> Iterator[Record]:
    if file_type not in FILE_TYPES:
        raise TomdsError(f"{path}: unknown file type; use one of {', '.join(FILE_TYPES)}")
    if file_type == ".parquet":
        yield from _read_dataset(path, None, "parquet", data_files=path)
        return
    opener = gzip.open if path.lower().endswith(".gz") else open
    try:
        # Undecodable bytes become lone surrogates, so that they spoil only the row that holds them.
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            if file_type in (".csv", ".tsv"):
                yield from _read_table(path, file, delimiter="," if file_type == ".csv" else "\t")
            elif file_type == ".json":
                yield from _read_json(path, file)
            else:
                yield from _read_json_lines(path, file)
    except (OSError, EOFError, zlib.error, csv.Error) as error:
        raise TomdsError(f"{path}: cannot be read: {error}") from error


def _read_json_lines(path: str, file: IO[str]) -> Iterator[Record]:
    for number, line in enumerate(file, 1):
        if line.strip():
            try:
                fields = json.loads(line)
            except json.JSONDecodeError as error:
                fields = TomdsError(f"not valid JSON ({error.msg}, column {error.pos + 1})")
            yield Record(f"{path}, line {number}", fields)


def _read_json(path: str, file: IO[str]) -> Iterator[Record]:
    try:
        content = json.load(file)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise TomdsError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from error
        file.seek(0)  # `Dataset.to_json` writes JSON Lines under this suffix
        yield from _read_json_lines(path, file)
        return
    for number, row in enumerate(content if isinstance(content, list) else [content], 1):
        yield Record(f"{path}, row {number}", row)


def _read_table(path: str, file: IO[str], delimiter: str) -> Iterator[Record]:
    csv.field_size_limit(LONGEST_CSV_CELL)
    reader = csv.reader(file, delimiter=delimiter)
    header = next(reader, [])
    first_line = reader.line_num + 1
    for cells in reader:
        place, first_line = f"{path}, line {first_line}", reader.line_num + 1
        if cells:
            yield Record(place, _table_row(header, cells))


def _table_row(header: list[str], cells: list[str]) -> dict[str, Any] | TomdsError:
    """A cell holds a JSON list or object, or else plain text."""
    if len(cells) != len(header):
        return TomdsError(f"has {len(cells)} cells, but the header has {len(header)}")
    row: dict[str, Any] = dict(zip(header, cells, strict=True))
    for column, cell in row.items():
        if cell.startswith(("[", "{")):
            with suppress(json.JSONDecodeError):
                row[column] = json.loads(cell)
    return row


def _read_dataset(name: str, split: str | None, path: str, **options: str) -> Iterator[Record]:
    import datasets  # takes seconds to import, and text files do without it

    try:
        splits = datasets.load_dataset(path, streaming=True, **options)
        split = split or next(known for known in (*SPLITS_BY_PREFERENCE, *splits) if known in splits)
        if split not in splits:
            raise ValueError(f"it has no split {split!r}, only {', '.join(splits)}")
        for number, row in enumerate(splits[split], 1):
            yield Record(f"{name}, row {number}", row)
    except (OSError, ValueError, datasets.exceptions.DatasetsError) as error:
        raise TomdsError(f"{name}: cannot be read as a file or a Hub dataset: {error}") from error
