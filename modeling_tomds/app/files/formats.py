"""Picks a file's reader. Each is imported when first needed, as their libraries are slow to load."""

import re
from pathlib import PurePath

from tomds.errors import TomdsError

from .document import Document
from .text import decode, text_lines

MARKDOWN = (".md", ".markdown")
HTML = (".html", ".htm", ".xhtml")
CSV = (".csv", ".tsv")
JSON = (".jsonl", ".ndjson", ".json")
DOCUMENT_SUFFIXES = (".txt", ".pdf", ".docx", *MARKDOWN, *HTML, *CSV, *JSON)

_HTML_OPENING = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.I)


def read_documents(file: str, data: bytes, *, encoding: str | None = None, column: str | None = None) -> list[Document]:
    """One document, or one for each row of a table. Content that names its format needs no suffix."""
    suffix = PurePath(file).suffix.lower()
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        from .pdf import pdf_pages

        return [Document.join(file, "page", pdf_pages(file, data))]
    if suffix == ".docx" or (data.startswith(b"PK\x03\x04") and b"word/document" in data):
        from .word import word_paragraphs

        return [Document.join(file, "paragraph", word_paragraphs(data))]

    text = decode(file, data, encoding)
    if text.startswith("{\\rtf"):
        raise TomdsError("is in Rich Text Format, which is not supported; save it as DOCX or plain text")
    if suffix in CSV or suffix in JSON:
        from .rows import csv_rows, json_rows

        if not (rows := list((csv_rows if suffix in CSV else json_rows)(text, column))):
            raise TomdsError("has no row with any text")
        return [Document.join(file, "row", [row]) for row in rows]
    if suffix in HTML or _HTML_OPENING.match(text):
        from .web import html_lines

        return [Document.join(file, "line", html_lines(text))]
    if suffix in MARKDOWN:
        from .markdown import markdown_lines

        return [Document.join(file, "line", markdown_lines(text))]
    return [Document.join(file, "line", text_lines(text))]
