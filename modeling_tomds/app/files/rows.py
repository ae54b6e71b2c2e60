"""Tables with one document a row: CSV as spreadsheets save it, JSON Lines, and JSON arrays."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from tomds.errors import TomdsError
from tomds.limits import MAX_CHARACTERS

from .document import Piece

TEXT_COLUMNS = ("text", "content", "body", "document", "article")

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_SPACE = re.compile(r"\s*")


def csv_rows(text: str, column: str | None) -> Iterator[Piece]:
    """Rows are numbered as a spreadsheet shows them."""
    csv.field_size_limit(MAX_CHARACTERS)
    delimiter, header_number, header, index = _find_header(text, column)
    number = header_number
    try:
        for number, cells in islice(enumerate(_parse_csv(text, delimiter, strict=True), 1), header_number, None):
            if any(cell.strip() for cell in cells[len(header) :]):
                raise TomdsError(f"row {number} has more cells than the header; quote cells that hold {delimiter!r}")
            if index < len(cells) and cells[index].strip():
                yield number, cells[index]
    except csv.Error as error:
        raise TomdsError(f"row {number + 1} is not valid CSV, probably for an unmatched quote ({error})") from error


def json_rows(text: str, column: str | None) -> Iterator[Piece]:
    for number, row in enumerate(_json_values(text), 1):
        if not isinstance(row, dict):
            raise TomdsError(f"row {number} must be an object with a text field")
        if (index := _text_column(row, column)) is None:
            hint = "; clusters with their own topics are for `tomds batch`" if "documents" in row else ""
            raise TomdsError(f"row {number} {_no_column(row, column)}{hint}")
        name, value = list(row.items())[index]
        if not isinstance(value, str | None):
            raise TomdsError(f"row {number}: field {name!r} must be a text, not {type(value).__name__}")
        if value:
            yield number, value


def _parse_csv(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _find_header(text: str, column: str | None) -> tuple[str, int, list[str], int]:
    """The first row that names the text column settles both the delimiter and where the table begins."""
    opening = text[:100_000]
    tables = {delimiter: list(islice(_parse_csv(opening, delimiter), _ROWS_ABOVE_HEADER)) for delimiter in _DELIMITERS}
    headers = [
        (delimiter, number, cells, index)
        for delimiter, rows in tables.items()
        for number, cells in enumerate(rows, 1)
        if (index := _text_column(cells, column)) is not None
    ]
    if not headers:
        first_row: list[str] = max((rows[0] for rows in tables.values() if rows), key=len, default=[])
        raise TomdsError(_no_column(first_row, column))
    delimiter, number, cells, index = min(headers, key=lambda header: header[1])
    # A lone column has no delimiter, and spreadsheets then leave commas unquoted.
    return delimiter if len(cells) > 1 else "\0", number, cells, index


def _json_values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise TomdsError(f"line {error.lineno} is not valid JSON ({error.msg})") from error
        yield from value if isinstance(value, list) else [value]


def _text_column(names: Iterable[str], column: str | None) -> int | None:
    folded = [name.strip().casefold() for name in names]
    wanted = [column.strip().casefold()] if column else TEXT_COLUMNS
    return next((folded.index(name) for name in wanted if name in folded), None)


def _no_column(names: Iterable[str], column: str | None) -> str:
    found = ", ".join(repr(name[:30]) for name in islice(names, 12)) or "none"
    return f"has no column {column or 'text'!r} (it has {found}); name the one that holds the text with --column"
