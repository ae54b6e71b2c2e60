"""Tables with one document a row: CSV as spreadsheets save it, JSON Lines, and JSON arrays."""

import io
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from tomds.data.files.document import Piece
from tomds.data.row_formats import CSV_SUFFIXES, csv_rows, find_column, json_rows
from tomds.errors import OptionError, TomdsError

TEXT_COLUMNS = ("text", "content", "body", "document", "article")


def row_texts(text: str, suffix: str, column: str | None) -> Iterator[Piece]:
    """The text of each row that has any."""
    wanted, lines = [column] if column else TEXT_COLUMNS, io.StringIO(text)
    is_csv = suffix in CSV_SUFFIXES
    for number, line, fields in csv_rows(lines, wanted) if is_csv else json_rows(lines):
        try:
            value = _text(fields, wanted)
        except OptionError:
            raise
        except TomdsError as error:
            # A spreadsheet shows CSV by rows; an editor shows JSON by lines.
            place = f"row {number}" if is_csv or not line else f"line {line}"
            raise TomdsError(f"{place}: {error}") from error
        if value.strip():
            yield number, value


def _text(fields: Any, wanted: Sequence[str]) -> str:
    if isinstance(fields, TomdsError):
        raise fields
    if not isinstance(fields, dict):
        raise TomdsError("must be an object with a text field")
    if (name := find_column(fields, wanted)) is None:
        found = ", ".join(repr(name[:30]) for name in islice(fields, 12)) or "none"
        if "documents" in fields:
            raise TomdsError("holds a cluster of documents; those are for `tomds batch`")
        raise OptionError(
            f"has no column {wanted[0]!r} (it has {found})", "column", "name the one that holds the text with"
        )
    if not isinstance(value := fields[name], str | None):
        raise TomdsError(f"field {name!r} must be a text, not {type(value).__name__}")
    return value or ""
