"""The caller's documents: plain strings, or records that also say what each one is."""

import datetime
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from tomds.errors import TomdsError
from tomds.limits import MAX_CHARACTERS


class Document(NamedTuple):
    text: str
    id: str | int | None = None
    title: str = ""
    date: str = ""


def is_record(item: object) -> bool:
    """A dict with `text` is a document; one with `documents` is a cluster."""
    return isinstance(item, Mapping) and "text" in item and "documents" not in item


def check_documents(documents: object) -> list[Document]:
    """The documents, within the size limit. One string or record is one document."""
    if isinstance(documents, str | Document) or is_record(documents):
        documents = [documents]
    if not isinstance(documents, Iterable) or isinstance(documents, bytes | Mapping):
        raise TomdsError(f"documents must be a list of strings or records, not {type(documents).__name__}")
    checked = [check_document(item, f"documents[{index}]") for index, item in enumerate(documents)]
    if (size := sum(len(each.text) + len(each.title) + len(each.date) for each in checked)) > MAX_CHARACTERS:
        raise TomdsError(f"the documents hold {size:,} characters; the limit for one summary is {MAX_CHARACTERS:,}")
    return checked


def check_document(item: Any, place: str) -> Document:
    if isinstance(item, str | Document):
        return Document(item) if isinstance(item, str) else item
    if not is_record(item):
        raise TomdsError(f"{place} must be a string or a record with 'text', not {type(item).__name__}")
    title, date = item.get("title") or "", item.get("date") or ""
    date = date.isoformat() if isinstance(date, datetime.date) else date
    for field, value in (("text", item["text"]), ("title", title), ("date", date)):
        if not isinstance(value, str):
            raise TomdsError(f"{place}: {field!r} must be a string, not {type(value).__name__}")
    return Document(item["text"], item.get("id"), title, date)
