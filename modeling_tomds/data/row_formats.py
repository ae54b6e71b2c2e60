"""Parses CSV, JSON and JSON Lines into rows, for datasets and for tables of documents alike.

A row is parsed by itself: Arrow and pandas reject a whole file for one bad row, and do not know its line.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any, NamedTuple

from tomds.errors import TomdsError

CSV_SUFFIXES = (".csv", ".tsv")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
JSON_SUFFIXES = (*JSON_LINES_SUFFIXES, ".json")

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"
_LINES_ABOVE_HEADER = 50
_LONGEST_CELL = 2**31 - 1
_VALUE_START = re.compile(r"\S")


class Row(NamedTuple):
    number: int  # in CSV, as a spreadsheet shows it
    line: int | None  # where it begins; None inside a JSON array
    fields: Any  # a TomdsError if the row could not be parsed


class _Header(NamedTuple):
    number: int
    delimiter: str
    names: list[str]


def find_column(names: Iterable[str], wanted: Sequence[str]) -> str | None:
    """The name that matches the earliest of `wanted`, whatever its case."""
    by_folded_name = {_fold(name): name for name in names}
    return next((by_folded_name[name] for name in map(_fold, wanted) if name in by_folded_name), None)


def csv_rows(lines: Iterator[str], key_columns: Sequence[str]) -> Iterator[Row]:
    """The rows below the header that are not blank. Cells that a short row lacks are None."""
    csv.field_size_limit(_LONGEST_CELL)
    opening = list(islice(lines, _LINES_ABOVE_HEADER))
    header = _find_header(opening, key_columns)
    reader = csv.reader(chain(opening, lines), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    for number in count(1):
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if number > header.number:
                yield Row(number, line, TomdsError(f"not valid CSV, probably for an unmatched quote ({error})"))
            continue
        if number > header.number and any(map(str.strip, cells)):
            yield Row(number, line, _named_cells(header, cells))


def json_line_rows(lines: Iterable[str]) -> Iterator[Row]:
    filled = ((line, text) for line, text in enumerate(lines, 1) if text.strip())
    return (Row(number, line, _json_line(text)) for number, (line, text) in enumerate(filled, 1))


def json_rows(lines: Iterator[str]) -> Iterator[Row]:
    """Arrays of rows, or rows one after another. `Dataset.to_json` writes JSON Lines under any suffix."""
    first = next(lines, "")
    if first.startswith("{") and isinstance(_json_line(first), dict):
        return json_line_rows(chain([first], lines))
    return _json_values("".join(chain([first], lines)))


def _fold(name: str) -> str:
    return name.strip().casefold()


def _find_header(opening: list[str], key_columns: Sequence[str]) -> _Header:
    """The first row that names a key column settles both the delimiter and where the table begins."""
    candidates = [
        _Header(number, delimiter, [cell.strip() for cell in cells])
        for delimiter in _DELIMITERS
        for number, cells in enumerate(csv.reader(opening, delimiter=delimiter, skipinitialspace=True), 1)
    ]
    naming = [header for header in candidates if find_column(header.names, key_columns)]
    header = min(
        naming or candidates, key=lambda header: (header.number, -len(header.names)), default=_Header(0, ",", [])
    )
    key = find_column(header.names, key_columns)
    if key and list(map(_fold, header.names)).count(_fold(key)) > 1:
        raise TomdsError(f"has more than one column named {key!r}; rename all but the one to read")
    # A lone column has no delimiter, and spreadsheets then leave commas unquoted.
    return header if len(header.names) > 1 else header._replace(delimiter=_NO_DELIMITER)


def _named_cells(header: _Header, cells: list[str]) -> dict[str, str | None] | TomdsError:
    if any(map(str.strip, cells[len(header.names) :])):
        return TomdsError(f"has more cells than the header; quote cells that hold {header.delimiter!r}")
    return dict.fromkeys(header.names) | dict(zip(header.names, cells, strict=False))


def _json_line(text: str) -> Any:
    try:
        return json.loads(text.rstrip())
    except json.JSONDecodeError as error:
        return _json_error(error)


def _json_values(text: str) -> Iterator[Row]:
    decoder, numbers, position = json.JSONDecoder(), count(1), 0
    while start := _VALUE_START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:  # there is no telling where the next row begins
            raise TomdsError(f"line {error.lineno}: {_json_error(error)}") from error
        for fields in value if isinstance(value, list) else [value]:
            yield Row(next(numbers), None, fields)


def _json_error(error: json.JSONDecodeError) -> TomdsError:
    return TomdsError(f"not valid JSON ({error.msg}, column {error.colno})")
