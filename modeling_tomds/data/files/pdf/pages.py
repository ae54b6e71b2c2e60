"""A PDF's text layer, page by page, with its paragraphs, headings, lists and tables."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import multimode

import pypdfium2
import pypdfium2.raw as pdfium

from tomds.data.files import markup, scripts
from tomds.data.files.document import FileText
from tomds.data.files.metadata import shown_title
from tomds.data.files.pdf.layout import Block, blocks
from tomds.data.files.pdf.phrases import Phrase, phrases
from tomds.data.files.tables import Cell, Row, table
from tomds.data.row_formats import looks_like_names
from tomds.errors import TomdsError

_PARAGRAPH_GAP = 1.25  # times the usual drop from line to line
_INDENT = 0.7  # ems
_LARGER = 1.14  # times the size of the body's type
_LONGEST_HEADING = 150
_BULLET = re.compile(r"[•◦▪■●○‣·]\s*")
_NOTE_NUMBER = re.compile(r"\d{1,2}(?=\.? [A-Z])")
_FURNITURE_LINES = 2  # above or below a table that goes on over the page

logger = logging.getLogger(__name__)


def read_pdf(file: str, data: bytes) -> FileText:
    pages, title = _pages(file, data)
    _repeat_headers(pages)
    style = _Style([[block for block in page if isinstance(block, Phrase)] for page in pages])
    pieces = ((number, _page_text(style.write(page))) for number, page in enumerate(pages, 1))
    text = FileText.join(file, "page", scripts.settle_scripts(pieces))
    return replace(text, title=shown_title(title, text.text))


def _pages(file: str, data: bytes) -> tuple[list[list[Block]], str]:
    pages, scanned = [], []
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            for number, page in enumerate(pdf, 1):
                pages.append(list(blocks(phrases(page.get_textpage()))))
                if not pages[-1] and any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(str(number))
                page.close()
            title = ""
            with suppress(UnicodeError):
                title = pdf.get_metadata_value("Title")
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD:
            raise TomdsError("is a PDF that needs a password; save a copy without one") from error
        raise TomdsError("is damaged, or is not a PDF") from error
    if not any(pages):
        raise TomdsError("is a PDF with no text layer, probably scanned; run OCR on it first")
    if scanned:
        logger.warning("%s: scanned pages have no text layer and were not read: %s", file, ", ".join(scanned))
    return pages, title


def _page_text(written: Iterable[str]) -> str:
    """A paragraph may go on over the page, so no blank line ends it."""
    text = "".join(written).rstrip("\n")
    return text + (markup.BLANK_LINE if text.endswith("|") else "\n") + "\f"


def _repeat_headers(pages: Sequence[list[Block]]) -> None:
    for page, following in pairwise(pages):
        ending = [block for block in page[-_FURNITURE_LINES - 1 :] if isinstance(block, list)]
        opening = [block for block in following[: _FURNITURE_LINES + 1] if isinstance(block, list)]
        header, first = (ending[-1][0].cells, opening[0][0].cells) if ending and opening else ((), ())
        if len(header) == len(first) and _is_header(header) and not _is_header(first):
            opening[0].insert(0, Row(0, header))


def _is_header(cells: Sequence[Cell]) -> bool:
    return looks_like_names([cell.text for cell in cells])


class _Style:
    """The document's usual type and line spacing, against which headings and paragraph breaks stand out."""

    def __init__(self, pages: Sequence[Sequence[Phrase]]) -> None:
        sizes: Counter[float] = Counter()
        for line in (line for lines in pages for line in lines):
            sizes[round(line.size)] += len(line.text)
        self.size = max(sizes, key=sizes.__getitem__, default=0)
        self.heading_sizes = sorted((size for size in sizes if size >= _LARGER * self.size), reverse=True)
        drops = [_drop(above, below) for lines in pages for above, below in pairwise(lines)]
        self.drop = min(multimode(drop for drop in drops if drop > 0), default=0)

    def write(self, page: Sequence[Block]) -> Iterator[str]:
        for size, group in groupby(page, key=self._heading_size):
            run = list(group)
            if size is None:
                for rows in (block for block in run if isinstance(block, list)):
                    yield from (text for _, text in table(rows))
                continue
            for text in self._paragraphs([block for block in run if isinstance(block, Phrase)]):
                is_heading = size and len(text) <= _LONGEST_HEADING and not text.endswith((".", ","))
                yield markup.heading(self.heading_sizes.index(size) + 1, text) if is_heading else markup.paragraph(text)

    def _heading_size(self, block: Block) -> float | None:
        """0 for the body's text, and None for a table."""
        if isinstance(block, list):
            return None
        return round(block.size) if round(block.size) >= _LARGER * self.size else 0

    def _paragraphs(self, lines: list[Phrase]) -> Iterator[str]:
        texts = [self._text(lines[0])]
        for index, (above, line) in enumerate(pairwise(lines), 1):
            below = lines[min(index + 1, len(lines) - 1)]
            drop, indent = _drop(above, line), (line.left - max(above.left, below.left)) / line.size
            is_indented = drop > 0 and indent > _INDENT and line.text[0].isupper() and not _BULLET.match(above.text)
            starts_column = drop <= 0 and line.text[0].isupper() and above.text.endswith((".", "?", "!"))
            if is_indented or starts_column or drop > _PARAGRAPH_GAP * self.drop or _BULLET.match(line.text):
                yield "\n".join(texts)
                texts = []
            texts.append(self._text(line))
        yield "\n".join(texts)

    def _text(self, line: Phrase) -> str:
        if bullet := _BULLET.match(line.text):
            return markup.list_marker(0) + line.text[bullet.end() :]
        if line.size * _LARGER <= self.size and (number := _NOTE_NUMBER.match(line.text)):  # a footnote, in small type
            return scripts.raised(number[0]) + line.text[number.end() :].removeprefix(".")
        return line.text


def _drop(above: Phrase, below: Phrase) -> float:
    """In ems, so that large type is not taken for wide gaps."""
    return round((above.baseline - below.baseline) / max(above.size, below.size), 1)
