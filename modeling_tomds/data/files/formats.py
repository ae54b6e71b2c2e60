"""Picks a file's reader. Those whose libraries are slow to load are imported when first needed."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from tomds.data.files.captions import TIMING, caption_pieces
from tomds.data.files.document import FileText, within_limit
from tomds.data.files.row_files import read_csv, read_json
from tomds.data.files.text import decode, text_lines
from tomds.data.row_formats import CSV_SUFFIXES, JSON_SUFFIXES
from tomds.errors import TomdsError

MARKDOWN = (".md", ".markdown")
HTML = (".html", ".htm", ".xhtml")
MAIL = (".eml", ".mbox")
CAPTIONS = (".vtt", ".srt")
OFFICE = {".docx": b"word/document", ".pptx": b"ppt/presentation", ".xlsx": b"xl/workbook"}
DOCUMENT_SUFFIXES = (".txt", ".pdf", *OFFICE, *MARKDOWN, *HTML, *MAIL, *CAPTIONS, *CSV_SUFFIXES, *JSON_SUFFIXES)

_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".heic", ".avif", ".ico", ".svg")
_IMAGE_OPENING = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|\s*(?:<[?!][^>]*>\s*)*<svg\b")
_OLD_OFFICE_OPENING = b"\xd0\xcf\x11\xe0"
_MAIL_OPENING = re.compile(rb"(?:From \S+ .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:MIME-Version|Message-ID):", re.I)
_HTML_OPENING = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.I)
_CAPTIONS_OPENING = re.compile(r"\s*(?:WEBVTT\b|1 *\n(?=\d\d:))")
_OPENING_LENGTH = 20_000

logger = logging.getLogger(__name__)


def read_documents(file: str, data: bytes, *, encoding: str | None = None, column: str | None = None) -> list[FileText]:
    """One document, or one for each row of a table or message of a mailbox."""
    try:
        documents = _read(file, data, encoding, column)
    except RecursionError as error:
        raise TomdsError("is nested too deeply to be read") from error
    if not documents:
        raise TomdsError("has no row with any text")
    return documents


def _read(file: str, data: bytes, encoding: str | None, column: str | None) -> list[FileText]:
    suffix = _format(file, data)
    if suffix == ".pdf":
        from tomds.data.files.pdf.pages import read_pdf

        return [read_pdf(file, data)]
    if suffix == ".docx":
        from tomds.data.files.office.word import read_word

        return [read_word(file, data)]
    if suffix == ".pptx":
        from tomds.data.files.office.slides import read_slides

        return [read_slides(file, data)]
    if suffix == ".xlsx":
        from tomds.data.files.office.sheets import read_sheets

        return read_sheets(file, data, column)
    if suffix in MAIL:
        return within_limit(_read_mail(file, data))
    return _read_text(file, decode(file, data, encoding), suffix, column)


def _format(file: str, data: bytes) -> str:
    """The suffix that the file should have. Content that names its format needs none."""
    suffix = PurePath(file).suffix.lower()
    if data.startswith(b"%PDF-"):
        return ".pdf"
    if data.startswith(b"PK\x03\x04") and suffix not in OFFICE:
        return next((kind for kind, part in OFFICE.items() if part in data), suffix)
    if suffix in _IMAGES or (suffix not in HTML + MARKDOWN and _IMAGE_OPENING.match(data[:_OPENING_LENGTH])):
        raise TomdsError("is an image; run OCR on it first if it shows text")
    if data.startswith(_OLD_OFFICE_OPENING):
        raise TomdsError("is in an old Office format or needs a password; save it as DOCX, XLSX or PPTX without one")
    return ".eml" if _MAIL_OPENING.match(data[:_OPENING_LENGTH]) else suffix


def _read_text(file: str, text: str, suffix: str, column: str | None) -> list[FileText]:
    if text.startswith("{\\rtf"):
        raise TomdsError("is in Rich Text Format, which is not supported; save it as DOCX or plain text")
    if suffix in CSV_SUFFIXES:
        return read_csv(file, text, column)
    if suffix in JSON_SUFFIXES:
        return read_json(file, text, column)
    if suffix in CAPTIONS or (_CAPTIONS_OPENING.match(text) and TIMING.search(text)):
        return [FileText.join(file, "time", caption_pieces(text))]
    if suffix in HTML or _HTML_OPENING.match(text):
        from tomds.data.files.web.page import read_page

        return [read_page(file, text)]
    if suffix in MARKDOWN:
        from tomds.data.files.web.markdown import read_markdown

        return [read_markdown(file, text)]
    return [FileText.join(file, "line", text_lines(text))]


def _read_mail(file: str, data: bytes) -> Iterator[FileText]:
    from tomds.data.files.mail import read_mail

    for part in read_mail(file, data):
        if isinstance(part, FileText):
            yield part
            continue
        try:
            if PurePath(part.name).suffix.lower() not in DOCUMENT_SUFFIXES:
                raise TomdsError("is not a document")
            for each in read_documents(part.name, part.data):
                name = f"{part.name}, {' '.join(each.part)}" if each.part else part.name
                yield replace(each, file=file, part=("attachment", name))
        except TomdsError as error:
            logger.warning("%s: skipped the attachment %s: %s", file, part.name, error)
