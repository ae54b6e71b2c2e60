"""A PDF's text layer, page by page, with paragraph breaks recovered from where the lines lie."""

import logging
import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import multimode
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from tomds.data.files.document import Piece
from tomds.errors import TomdsError

_BROKEN_WORD = "\ufffe"  # PDFium's mark for a hyphen and the line end after it
_LINE = re.compile(rf"\S[^\r\n{_BROKEN_WORD}]*{_BROKEN_WORD}?")
_PARAGRAPH_GAP = 1.25  # times the usual drop from line to line
_INDENT = 0.7  # line heights

logger = logging.getLogger(__name__)


class _Line(NamedTuple):
    text: str
    left: float
    bottom: float
    height: float


def pdf_pages(file: str, data: bytes) -> list[Piece]:
    pages, scanned = [], []
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            for number, page in enumerate(pdf, 1):
                pages.append(list(_lines(page.get_textpage())))
                if not pages[-1] and any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(str(number))
                page.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD:
            raise TomdsError("is a PDF that needs a password; save a copy without one") from error
        raise TomdsError("is damaged, or is not a PDF") from error
    if not any(pages):
        raise TomdsError("is a PDF with no text layer, probably scanned; run OCR on it first")
    if scanned:
        logger.warning("%s: scanned pages have no text layer and were not read: %s", file, ", ".join(scanned))
    drops = [_drop(above, below) for lines in pages for above, below in pairwise(lines)]
    usual_drop = min(multimode(drop for drop in drops if drop > 0), default=0)
    return [(number, _page_text(lines, usual_drop) + "\f") for number, lines in enumerate(pages, 1)]


def _lines(page: pypdfium2.PdfTextPage) -> Iterator[_Line]:
    box = pdfium.FS_RECTF()
    for line in _LINE.finditer(page.get_text_range()):
        pdfium.FPDFText_GetLooseCharBox(page, pdfium.FPDFText_GetCharIndexFromTextIndex(page, line.start()), box)
        yield _Line(line[0].replace(_BROKEN_WORD, "-").rstrip(), box.left, box.bottom, max(box.top - box.bottom, 1))


def _drop(above: _Line, below: _Line) -> float:
    """In line heights, so that large type is not taken for wide gaps."""
    return round((above.bottom - below.bottom) / max(above.height, below.height), 1)


def _page_text(lines: list[_Line], usual_drop: float) -> str:
    parts = [line.text for line in lines[:1]]
    for index, (above, line) in enumerate(pairwise(lines), 1):
        below = lines[min(index + 1, len(lines) - 1)]
        drop, indent = _drop(above, line), (line.left - max(above.left, below.left)) / line.height
        is_indented = drop > 0 and indent > _INDENT and line.text[0].isupper()
        parts += ["\n\n" if is_indented or drop > _PARAGRAPH_GAP * usual_drop else "\n", line.text]
    return "".join(parts) + "\n"
