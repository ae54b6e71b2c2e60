"""The sheets of an Excel file, without what is hidden or struck out."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import IO, Any

import openpyxl
from lxml.etree import iterparse
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries

from tomds.data.files import scripts
from tomds.data.files.document import FileText
from tomds.data.files.grids import grid_documents
from tomds.data.files.office.number_formats import displayed
from tomds.data.files.office.package import opened
from tomds.data.files.tables import MAX_CELLS
from tomds.errors import MissingColumn, TomdsError

_TRUE = ("1", "true")

logger = logging.getLogger(__name__)


def read_sheets(file: str, data: bytes, column: str | None) -> list[FileText]:
    """Each sheet is read like a CSV file. With `column`, the sheets that lack it are left out."""
    with opened(data, "XLSX") as archive:
        book = openpyxl.load_workbook(archive, read_only=True, data_only=True, rich_text=True)
        grids = {}
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                with sheet._get_source() as xml:
                    layout = _Layout.read(xml)
                grids[sheet.title] = list(_rows(sheet, layout))
                if layout.has_blank_formulas:
                    logger.warning(
                        "%s: formulas in sheet %s have no saved result, and were not read", file, sheet.title
                    )
    documents, missing = [], None
    for name, rows in grids.items():
        try:
            title = "" if name.rstrip("0123456789 ") == "Sheet" else name
            documents += [replace(each, part=("sheet", name)) for each in grid_documents(file, rows, column, title)]
        except MissingColumn as error:
            missing = error
    if missing and not documents:
        raise missing
    return documents


@dataclass
class _Layout:
    """What the library's streaming mode does not tell. Its other mode makes a cell for every blank in a range."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)  # first row and column: last ones
    has_blank_formulas: bool = False

    @classmethod
    def read(cls, xml: IO[bytes]) -> "_Layout":
        layout = cls()
        for _, element in iterparse(xml, tag=("{*}row", "{*}col", "{*}mergeCell"), resolve_entities=False):
            if element.tag.endswith("mergeCell"):
                left, top, right, bottom = range_boundaries(element.get("ref"))
                layout.merged[top, left] = (bottom, right)
            elif element.get("hidden") not in _TRUE:
                results = (formula.getparent() for formula in element.iter("{*}f"))
                layout.has_blank_formulas |= any(not c.findtext("{*}v") and c.get("t") != "str" for c in results)
            elif element.tag.endswith("col"):
                layout.hidden_columns.update(range(int(element.get("min")), min(int(element.get("max")), 2**14) + 1))
            else:
                layout.hidden_rows.add(int(element.get("r", 0)))
            element.clear()
        return layout


def _rows(sheet: Any, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # programs other than Excel often state them wrongly
    spans: dict[int, tuple[int, str]] = {}  # column: the last row that a merged cell covers, and its text
    size = 0
    for number, values in enumerate(sheet.iter_rows(), 1):
        spans = {column: span for column, span in spans.items() if span[0] >= number}
        cells = {column: text for column, each in enumerate(values, 1) if (text := _text(each))}
        for column in [column for column in cells if (number, column) in layout.merged]:
            bottom, right = layout.merged[number, column]
            spans |= dict.fromkeys(range(column, right + 1), (bottom, cells[column]))
        cells |= {column: text for column, (_, text) in spans.items()}
        if (size := size + max(cells, default=0)) > MAX_CELLS:
            raise TomdsError(f"has a sheet of more than {MAX_CELLS:,} cells, which is the limit")
        if cells and number not in layout.hidden_rows:
            columns = (column for column in range(1, max(cells) + 1) if column not in layout.hidden_columns)
            yield number, [cells.get(column, "") for column in columns]


def _text(cell: Any) -> str:
    if isinstance(cell.value, CellRichText):
        runs = (_run(str(run), getattr(run, "font", None) or cell.font) for run in cell.value)
        return next(scripts.settle_scripts([(0, "".join(runs))]))[1].strip()
    return "" if cell.value is None or cell.font.strike else displayed(cell.value, cell.number_format).strip()


def _run(text: str, font: Any) -> str:
    if font.strike:
        return ""
    return scripts.raised(text) if font.vertAlign == "superscript" else text
