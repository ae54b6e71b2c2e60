"""Parses CSV, JSON and JSON Lines into rows, for datasets and for tables of documents alike.

A row is parsed by itself: Arrow and pandas reject a whole file for one bad row, and do not know its line.
"""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, zip_longest
from typing import Any, NamedTuple

from tomds.errors import TomdsError

CSV_SUFFIXES = (".csv", ".tsv")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
JSON_SUFFIXES = (*JSON_LINES_SUFFIXES, ".json")
UNNAMED = "Column "

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"
_LINES_ABOVE_HEADER = 50
_MOST_ROWS = 0.6
_LONGEST_CELL = 2**31 - 1
_FIGURE = re.compile(r"[-+−(<>~≈]?[$€£¥₹]? ?\d[\d.,:/ –-]{0,24}(?:[%$€£]|[^\W\d]{1,7})?\)?")
_YEAR = re.compile(r"^(?:19|20)\d\d(?:[/–-]\d\d)?$")
_VALUE_START = re.compile(r"\S")


class Row(NamedTuple):
    number: int  # in CSV, as a spreadsheet shows it
    line: int | None  # where it begins; None inside a JSON array
    fields: Any  # a TomdsError if the row could not be parsed


class Header(NamedTuple):
    number: int
    delimiter: str
    names: list[str]


def find_column(names: Iterable[str], wanted: Sequence[str]) -> str | None:
    """The name that matches the earliest of `wanted`, whatever its case."""
    by_folded_name = {_fold(name): name for name in names}
    return next((by_folded_name[name] for name in map(_fold, wanted) if name in by_folded_name), None)


def is_figure(text: str) -> bool:
    """A number, amount or date, with at most a short unit."""
    return bool(_FIGURE.fullmatch(text.strip()))


def looks_like_names(cells: Sequence[str]) -> bool:
    """A header has no sentence, no label that ends in a colon, and no figure but years."""
    texts = [text for cell in cells if (text := cell.strip())]
    return (
        bool(texts)
        and not any(
            (is_figure(text) and not _YEAR.search(text)) or (text[-1] in ".!" and text.count(" ") > 2) for text in texts
        )
        and not texts[0].endswith(":")
    )


def unique_names(names: Sequence[str], width: int) -> list[str]:
    seen: Counter[str] = Counter()
    unique = []
    for number, name in enumerate([*names, *[""] * (width - len(names))], 1):
        name = " ".join(name.split()) or f"{UNNAMED}{number}"
        seen[_fold(name)] += 1
        unique.append(name if seen[_fold(name)] == 1 else f"{name} ({seen[_fold(name)]})")
    return unique


def csv_rows(lines: Iterator[str], key_columns: Sequence[str]) -> Iterator[Row]:
    """The rows below the header that are not blank. Cells that a short row lacks are None."""
    header, rows = csv_cells(lines, key_columns)
    for number, line, cells in rows:
        if number > header.number:
            is_parsed = isinstance(cells, list)
            yield Row(number, line, dict(zip_longest(header.names, cells[: len(header.names)])) if is_parsed else cells)


def csv_cells(lines: Iterator[str], key_columns: Sequence[str]) -> tuple[Header, Iterator[Row]]:
    """The header, and the list of cells of each row that is not blank, the header and titles included."""
    csv.field_size_limit(_LONGEST_CELL)
    opening = list(islice(lines, _LINES_ABOVE_HEADER))
    header = _find_header(opening, key_columns)
    return header, _cells(chain(opening, lines), header)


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


def _find_header(opening: list[str], key_columns: Sequence[str]) -> Header:
    """The first row that names a key column, or that is as wide as most rows after it, settles the delimiter."""
    candidates = [header for delimiter in _DELIMITERS for header in _candidates(opening, delimiter, key_columns)]
    header = min(candidates, key=lambda header: (header.number, -len(header.names)), default=None)
    if header is None:
        number, name = next(((n, line.strip()) for n, line in enumerate(opening, 1) if line.strip()), (0, ""))
        delimiter = max(_DELIMITERS, key=name.count) if looks_like_names([name]) else _NO_DELIMITER
        header = Header(number, delimiter, [cell.strip() for cell in next(csv.reader([name], delimiter=delimiter))])
    key = find_column(header.names, key_columns)
    if key and list(map(_fold, header.names)).count(_fold(key)) > 1:
        raise TomdsError(f"has more than one column named {key!r}; rename all but the one to read")
    # A lone column has no delimiter, and spreadsheets then leave commas unquoted.
    return header if len(header.names) > 1 else header._replace(delimiter=_NO_DELIMITER)


def _candidates(opening: list[str], delimiter: str, key_columns: Sequence[str]) -> Iterator[Header]:
    reader = csv.reader(opening, delimiter=delimiter, skipinitialspace=True)
    rows = [(number, [cell.strip() for cell in cells]) for number, cells in enumerate(reader, 1) if any(cells)]
    for index, (number, names) in enumerate(rows):
        widths = [len(cells) for _, cells in rows[index + 1 :]]
        is_table = len(names) - names.count("") > 1 and widths.count(len(names)) > _MOST_ROWS * len(widths)
        if find_column(names, key_columns) or (is_table and (not index or looks_like_names(names))):
            yield Header(number, delimiter, names)
            return


def _cells(lines: Iterator[str], header: Header) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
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
        if number > header.number and any(map(str.strip, cells[len(header.names) :])):
            yield Row(
                number, line, TomdsError(f"has more cells than the header; quote cells that hold {header.delimiter!r}")
            )
        elif any(map(str.strip, cells)):
            yield Row(number, line, cells)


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
