"""Picks a file's reader. Those whose libraries are slow to load are imported when first needed."""

import re
from pathlib import PurePath

from tomds.data.files.document import FileText
from tomds.data.files.rows import row_texts
from tomds.data.files.text import decode, text_lines
from tomds.data.row_formats import CSV_SUFFIXES, JSON_SUFFIXES
from tomds.errors import TomdsError

MARKDOWN = (".md", ".markdown")
HTML = (".html", ".htm", ".xhtml")
TABLES = (*CSV_SUFFIXES, *JSON_SUFFIXES)
DOCUMENT_SUFFIXES = (".txt", ".pdf", ".docx", *MARKDOWN, *HTML, *TABLES)

_HTML_OPENING = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.I)


def read_documents(file: str, data: bytes, *, encoding: str | None = None, column: str | None = None) -> list[FileText]:
    """One document, or one for each row of a table. Content that names its format needs no suffix."""
    suffix = PurePath(file).suffix.lower()
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        from tomds.data.files.pdf import pdf_pages

        return [FileText.join(file, "page", pdf_pages(file, data))]
    if suffix == ".docx" or (data.startswith(b"PK\x03\x04") and b"word/document" in data):
        from tomds.data.files.word import word_paragraphs

        return [FileText.join(file, "paragraph", word_paragraphs(data))]

    text = decode(file, data, encoding)
    if text.startswith("{\\rtf"):
        raise TomdsError("is in Rich Text Format, which is not supported; save it as DOCX or plain text")
    if suffix in TABLES:
        if not (rows := list(row_texts(text, suffix, column))):
            raise TomdsError("has no row with any text")
        return [FileText.join(file, "row", [row]) for row in rows]
    if suffix in HTML or _HTML_OPENING.match(text):
        from tomds.data.files.web import html_lines

        return [FileText.join(file, "line", html_lines(text))]
    if suffix in MARKDOWN:
        from tomds.data.files.markdown import markdown_lines

        return [FileText.join(file, "line", markdown_lines(text))]
    return [FileText.join(file, "line", text_lines(text))]
