"""The body and notes of a Word file, with its tracked changes accepted."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml.etree import XMLSyntaxError, strip_elements

from tomds.data.files.document import BLANK_LINE, Piece, table_row
from tomds.errors import TomdsError

MAX_UNPACKED_BYTES = 1_000_000_000

_PARAGRAPH, _ROW, _RUN = qn("w:p"), qn("w:tr"), qn("w:r")
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
_OLD_COPIES = (qn("w:del"), qn("w:moveFrom"), "{*}Fallback")  # a fallback repeats a text box for older programs


def word_paragraphs(data: bytes) -> Iterator[Piece]:
    """Paragraphs and table rows in reading order, then footnotes and endnotes, numbered without the empty ones."""
    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise TomdsError(f"unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000:,} MB, the limit for a DOCX file")
        document = docx.Document(io.BytesIO(data))
        body, links = document.element.body, document.part.rels.values()
        body.extend(parse_xml(link.target_part.blob) for kind in _NOTES for link in links if link.reltype == kind)
    except TomdsError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, XMLSyntaxError) as error:
        raise TomdsError("is damaged, needs a password, or is not a DOCX file") from error
    strip_elements(body, *_OLD_COPIES)
    return enumerate((block + BLANK_LINE for block in _blocks(body)), 1)


def _blocks(parent: Any) -> Iterator[str]:
    # Walks the XML, as the library's own paragraphs leave out insertions, content controls and text boxes.
    for element in parent:
        if element.tag == _ROW:
            cells = [list(_blocks(cell)) for cell in element]
            is_layout = any(len(paragraphs) > 1 for paragraphs in cells)
            texts = [paragraph for paragraphs in cells for paragraph in paragraphs]
            yield from filter(None, texts if is_layout else [table_row(texts)])
            continue
        if element.tag == _PARAGRAPH:
            runs = (run for run in element.iter(_RUN) if next(run.iterancestors(_PARAGRAPH)) is element)
            if text := "".join(run.text for run in runs).strip():
                yield text
        yield from _blocks(element)
