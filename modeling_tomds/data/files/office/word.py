"""The body and notes of a Word file, without what is deleted, hidden, struck out or only a placeholder."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn

from tomds.data.files import markup
from tomds.data.files.document import FileText, Piece
from tomds.data.files.metadata import shown_title
from tomds.data.files.office.package import opened
from tomds.data.files.office.word_runs import paragraph_text
from tomds.data.files.office.word_styles import Styles, is_on, local_name, value
from tomds.data.files.scripts import settle_scripts
from tomds.data.files.tables import Cell, Row, table

_NOTES = {"footnote": RELATIONSHIP_TYPE.FOOTNOTES, "endnote": RELATIONSHIP_TYPE.ENDNOTES}
_GONE = (
    ".//w:tr[w:trPr/w:del]",
    ".//w:sdt[w:sdtPr/w:showingPlcHdr[not(@w:val='0' or @w:val='false')]]//w:r",
    ".//w:del",
    ".//w:moveFrom",
    ".//*[local-name()='Fallback']",  # repeats a text box for older programs
)


def read_word(file: str, data: bytes) -> FileText:
    """Paragraphs and table rows in reading order, then footnotes and endnotes, numbered without the empty ones."""
    with opened(data, "DOCX") as archive:
        document = docx.Document(archive)
        pieces = settle_scripts(_Reader(document).read())
        text = FileText.join(file, "paragraph", pieces)
        return replace(text, title=shown_title(document.core_properties.title, text.text))


class _Reader:
    """Walks the XML, as the library's own paragraphs leave out insertions, content controls and text boxes."""

    def __init__(self, document: Any) -> None:
        self.document, self.numbers = document, count(1)
        self.styles = Styles(document.styles.element, self._part(RELATIONSHIP_TYPE.NUMBERING))

    def read(self) -> Iterator[Piece]:
        body = self.document.element.body
        all_marks = _note_marks(body)
        yield from self._blocks(_accepted(body))
        gone, notes = all_marks - _note_marks(body), OxmlElement("w:p")
        for kind, relationship in _NOTES.items():
            notes.extend([each for each in self._part(relationship) if (kind, each.get(qn("w:id"))) not in gone])
        if pieces := list(self._blocks(_accepted(notes))):
            yield pieces[0][0], markup.heading(1, "Notes")  # or they would stand under the body's last heading
            yield from pieces

    def _part(self, relationship: str) -> Any:
        links = (link for link in self.document.part.rels.values() if link.reltype == relationship)
        return next((parse_xml(link.target_part.blob) for link in links), OxmlElement("w:p"))

    def _blocks(self, parent: Any) -> Iterator[Piece]:
        for element, text in self._texts(parent):
            if local_name(element) == "tbl":
                yield from self._table(element)
            elif text.strip() and not self.styles.name(element).startswith("toc "):
                yield next(self.numbers), self._paragraph(element, text)

    def _texts(self, parent: Any) -> Iterator[tuple[Any, str]]:
        """Each table, and each paragraph with its text. One whose mark is deleted or hidden runs on into the next."""
        open_texts: list[str] = []
        for element in parent:
            name = local_name(element)
            if name == "p":
                open_texts.append(paragraph_text(element, self.styles))
                if not _runs_on(element):
                    yield element, "".join(open_texts)
                    open_texts = []
            if name == "tbl":
                yield element, ""
            elif len(element) and not name.endswith("Pr"):
                yield from self._texts(element)

    def _paragraph(self, element: Any, text: str) -> str:
        item = self.styles.next_item(element)
        if level := self.styles.heading_level(element):
            return markup.heading(level, text)
        return markup.list_item(item[0], text, item[1]) if item else markup.paragraph(text)

    def _table(self, element: Any) -> Iterator[Piece]:
        grid = [(row, _within(row, "tc")) for row in _within(element, "tr") if len(row)]
        is_nested = element.find(".//{*}tbl") is not None
        if is_nested or sum(len(cells) > 1 for _, cells in grid) < 2:  # it only lays out the page
            for row, cells in grid:
                yield from self._blocks(row) if is_nested or len(cells) < 2 else self._line(cells)
            return
        rows, above = [], {0: ""}
        for row, cells in grid:
            column = int(value(row.find("{*}trPr/{*}gridBefore")) or 0)
            spans = [Cell("", column)] if column else []
            for cell in cells:
                merge = cell.find("{*}tcPr/{*}vMerge")
                if merge is None or value(merge) == "restart":
                    above[column] = self._cell_text(cell)
                spans.append(Cell(above.get(column, ""), int(value(cell.find("{*}tcPr/{*}gridSpan")) or 1)))
                column += spans[-1].columns
            if any(span.text for span in spans):
                rows.append(Row(next(self.numbers), spans, is_on(row.find("{*}trPr/{*}tblHeader"))))
        yield from table(rows)

    def _line(self, cells: list[Any]) -> Iterator[Piece]:
        """A lone row of short cells is a label and its value; longer ones are columns of text."""
        if any(len(cell.findall("{*}p")) > 1 for cell in cells):
            yield from (piece for cell in cells for piece in self._blocks(cell))
        elif text := "; ".join(filter(None, map(self._cell_text, cells))):
            yield next(self.numbers), markup.paragraph(text)

    def _cell_text(self, cell: Any) -> str:
        return "\n".join(text.strip() for _, text in self._texts(cell) if text.strip())


def _accepted(root: Any) -> Any:
    for path in _GONE:
        for element in root.xpath(path):
            del element[:]
    return root


def _runs_on(paragraph: Any) -> bool:
    mark = paragraph.find("{*}pPr/{*}rPr")
    is_gone = mark is not None and any(is_on(mark.find(f"{{*}}{name}")) for name in ("del", "moveFrom", "vanish"))
    return is_gone and local_name(next(paragraph.itersiblings("{*}p", "{*}tbl"), paragraph.getparent())) == "p"


def _note_marks(body: Any) -> set[tuple[str, str]]:
    return {(kind, mark.get(qn("w:id"))) for kind in _NOTES for mark in body.iter(qn(f"w:{kind}Reference"))}


def _within(parent: Any, name: str) -> list[Any]:
    """Rows and cells may stand inside content controls."""
    return [each for child in parent for each in ([child] if local_name(child) == name else _within(child, name))]
