"""Turns the rows of a dataset into checked examples."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tomds.data.records import Source, read_records
from tomds.data.row_formats import find_column
from tomds.errors import TomdsError
from tomds.limits import check_max_words
from tomds.text.documents import Document, check_document, is_record
from tomds.text.topic import Topic

TopicLike = str | list[str] | dict[str, float] | None

PRINTED_LIST = re.compile(r"""\[['"].*['"]\]""", re.DOTALL)  # what pandas makes of a list in a CSV cell


@dataclass(frozen=True)
class Example:
    """A cluster of documents, the topic asked of it, and the reference summaries."""

    id: str
    topic: TopicLike
    documents: Sequence[str | Document]
    summaries: list[str] = field(default_factory=list)
    max_words: int | None = None  # the row's own limit

    @property
    def texts(self) -> list[str]:
        return [each if isinstance(each, str) else each.text for each in self.documents]


@dataclass(frozen=True)
class Columns:
    """Where a row keeps each field. A column that is named here must exist; None takes the usual name, if present."""

    documents: str | None = None
    summaries: str | None = None
    topic: str | None = None
    id: str | None = None


def iter_rows(
    source: Source, *, split: str | None = None, columns: Columns | None = None, need_summaries: bool = True
) -> Iterator[Example | TomdsError]:
    """Streams an example for each good row and an error for each bad one. An unreadable source raises.

    References are not read unless they are needed. A row without an id gets its number, counted from 1.
    """
    columns = columns or Columns()
    for number, (place, fields) in enumerate(read_records(source, split, [columns.documents or "documents"]), 1):
        try:
            yield _example(fields, columns, need_summaries, number)
        except TomdsError as error:
            yield TomdsError(f"{place}: {error}")


def _example(row: Any, columns: Columns, need_summaries: bool, number: int) -> Example:
    if isinstance(row, TomdsError):
        raise row
    if not isinstance(row, Mapping):
        raise TomdsError(f"must be an object with named fields, not {type(row).__name__}")
    documents = _documents(row, columns.documents or "documents")
    usual_references = "summaries" if _optional(row, None, "summaries") is not None else "summary"
    summaries = _references(row, columns.summaries or usual_references) if need_summaries else []
    topic = _topic(_optional(row, columns.topic, "topic"), columns.topic or "topic")
    identifier = _optional(row, columns.id, "id")
    return Example(str(number if identifier is None else identifier), topic, documents, summaries, _max_words(row))


def _field_name(row: Mapping[str, Any], column: str) -> str | None:
    return column if column in row else find_column((name for name in row if isinstance(name, str)), [column])


def _required(row: Mapping[str, Any], column: str) -> Any:
    if (name := _field_name(row, column)) is None:
        raise TomdsError(f"field {column!r} is missing; the row has {', '.join(map(repr, row)) or 'no fields'}")
    return row[name]


def _optional(row: Mapping[str, Any], column: str | None, usual_column: str) -> Any:
    if column is None and _field_name(row, usual_column) is None:
        return None
    return _required(row, column or usual_column)


def _items(row: Mapping[str, Any], column: str) -> Sequence[Any]:
    value = _required(row, column)
    if isinstance(value, str) and PRINTED_LIST.fullmatch(value):
        raise TomdsError(f"field {column!r} holds a Python list; write it as JSON")
    items = [value] if isinstance(value, str) or is_record(value) else value
    if not isinstance(items, list | tuple):
        raise TomdsError(f"field {column!r} must be a text or a list of texts, not {type(value).__name__}")
    return items


def _text(item: Any, index: int, column: str) -> str:
    if not isinstance(item, str):
        raise TomdsError(f"field {column!r}: item {index} must be a text, not {type(item).__name__}")
    _check_encoding(item, column)
    return item


def _documents(row: Mapping[str, Any], column: str) -> list[str | Document]:
    return [
        _record(item, index, column) if is_record(item) else _text(item, index, column)
        for index, item in enumerate(_items(row, column))
    ]


def _record(item: Mapping[str, Any], index: int, column: str) -> Document:
    document = check_document(item, f"field {column!r}: item {index}")
    if not isinstance(document.id, str | int | None):
        document = document._replace(id=str(document.id))  # such as a UUID, which JSON cannot hold
    _check_encoding(f"{document.text}{document.id}{document.title}{document.date}", column)
    return document


def _max_words(row: Mapping[str, Any]) -> int | None:
    value = _optional(row, None, "max_words")
    if value is None or value == "":
        return None
    # CSV has only text, and pandas makes floats of a column with gaps.
    if re.fullmatch(r"\s*[0-9]{1,9}(\.0+)?\s*", str(value)):
        value = int(float(value))
    check_max_words(value)
    return int(value)


def _references(row: Mapping[str, Any], column: str) -> list[str]:
    texts = (_text(item, index, column) for index, item in enumerate(_items(row, column)))
    references = [text for text in texts if text.strip()]
    if not references:
        raise TomdsError(f"field {column!r} holds no reference summary")
    return references


def _topic(value: Any, column: str) -> TopicLike:
    try:
        text = Topic.parse(value).text
    except TomdsError as error:
        raise TomdsError(f"field {column!r}: {error}") from error
    _check_encoding(value if isinstance(value, str) else text, column)
    return value if text else None


def _check_encoding(text: str, column: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise TomdsError(f"field {column!r} is not valid UTF-8 at character {error.start}") from error
