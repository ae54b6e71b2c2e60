"""CSV as spreadsheets save it, JSON Lines, and JSON."""

import io
from collections.abc import Iterator
from typing import Any

from tomds.data.files.document import FileText
from tomds.data.files.grids import grid_documents
from tomds.data.files.rows import TEXT_COLUMNS, row_documents, text_column
from tomds.data.files.tables import MAX_CELLS, Cell, Row, table
from tomds.data.row_formats import csv_cells, find_column, json_rows
from tomds.errors import TomdsError


def read_csv(file: str, text: str, column: str | None) -> list[FileText]:
    grid = []
    for number, _, cells in csv_cells(io.StringIO(text), [column] if column else TEXT_COLUMNS)[1]:
        if isinstance(cells, TomdsError):
            raise TomdsError(f"row {number}: {cells}")
        if number > 1 or not cells[0].startswith("sep="):  # tells Excel the delimiter
            grid.append((number, [cell.strip() for cell in cells]))
    return grid_documents(file, grid, column)


def read_json(file: str, text: str, column: str | None) -> list[FileText]:
    records = list(enumerate(_objects(text, column or TEXT_COLUMNS[0]), 1))
    names = list(dict.fromkeys(name for _, fields in records for name in fields))
    if records and (name := text_column(names, records, column)) is not None:
        return list(row_documents(file, records, name))
    if len(names) * len(records) > MAX_CELLS:
        raise TomdsError(f"makes a table of more than {MAX_CELLS:,} cells, which is the limit")
    rows = [Row(number, [Cell(fields.get(name, "")) for name in names]) for number, fields in records]
    return [FileText.join(file, "row", table([Row(1, list(map(Cell, names)), is_header=True), *rows]))] if names else []


def _objects(text: str, column: str) -> Iterator[dict[str, str]]:
    rows = list(json_rows(io.StringIO(text)))
    for number, line, value in rows:
        try:
            yield from (_fields(each, column) for each in (_unwrapped(value, column) if len(rows) == 1 else [value]))
        except TomdsError as error:  # an editor shows JSON by lines
            raise TomdsError(f"{f'line {line}' if line else f'row {number}'}: {error}") from error


def _unwrapped(value: Any, column: str) -> list[Any]:
    """The rows of an export such as `{"count": 2, "reviews": [...]}`."""
    if not isinstance(value, dict) or find_column(value, [column, "documents", *TEXT_COLUMNS]):
        return [value]
    lists = [each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
    return lists[0] if len(lists) == 1 else [value]


def _fields(value: Any, column: str) -> dict[str, str]:
    if isinstance(value, TomdsError):
        raise value
    if isinstance(value, str):
        return {column: value}
    if not isinstance(value, dict):
        raise TomdsError("must be an object with a text field")
    name = find_column(value, [column])
    if name is None and "documents" in value:
        raise TomdsError("holds a cluster of documents; those are for `tomds batch`")
    if name is not None and not isinstance(value[name], str | None):
        raise TomdsError(f"field {name!r} must be a text, not {type(value[name]).__name__}")
    return {name: text for key, each in value.items() for name, text in _flattened(key, each)}


def _flattened(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, list) and not any(isinstance(each, dict | list) for each in value):
        yield name, ", ".join(str(each) for each in value if each is not None)
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(f"{name}.{key}", each)
    else:
        yield name, "" if value is None else str(value)
