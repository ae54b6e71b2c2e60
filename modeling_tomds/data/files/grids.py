"""The cells of a spreadsheet or CSV file, which may have titles above the header, or several tables."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from tomds.data.files import markup
from tomds.data.files.document import FileText, Piece
from tomds.data.files.rows import row_documents, text_column
from tomds.data.files.tables import Cell, Row, table
from tomds.data.row_formats import find_column, looks_like_names, unique_names

Grid = Sequence[tuple[int, list[str]]]  # the rows that are not blank, each with its number

_ROWS_ABOVE_HEADER = 50


def grid_documents(file: str, grid: Grid, column: str | None, title: str = "") -> list[FileText]:
    """One document for each row if a column holds prose; else one document, which is the table."""
    if not grid:
        return []
    start = _first_table_row(grid, column)
    first = grid[start][1]
    has_header = looks_like_names(first) or bool(column and find_column(first, [column]))
    body = grid[start + has_header :]
    names = unique_names(first if has_header else [], max(len(cells) for _, cells in grid[start:]))
    records = [(number, dict(zip(names, cells, strict=False))) for number, cells in body]
    if (name := text_column(names, records, column)) is not None:
        return list(row_documents(file, records, name))
    return [FileText.join(file, "row", _tables(grid), title)] if body else []


def _first_table_row(grid: Grid, column: str | None) -> int:
    opening = [cells for _, cells in grid[:_ROWS_ABOVE_HEADER]]
    named = (index for index, cells in enumerate(opening) if column and find_column(cells, [column]))
    widths = [len(set(cells) - {""}) for cells in opening]
    full = (index for index, width in enumerate(widths) if width >= min(max(widths), max(2, 0.6 * max(widths))))
    return next(named, next(full))


def _tables(grid: Grid) -> Iterator[Piece]:
    starts = [0] + [
        index
        for index, ((above_number, above), (number, cells)) in enumerate(pairwise(grid), 1)
        if number > above_number + 1 and _opens_table(cells, above)
    ]
    for start, end in pairwise([*starts, len(grid)]):
        while start < end and _is_title(grid[start][1]):
            yield grid[start][0], markup.paragraph(max(grid[start][1]))
            start += 1
        yield from table(list(_rows(grid[start:end])))


def _opens_table(cells: list[str], above: list[str]) -> bool:
    """After blank rows, a row of names begins a new table if the row above was not like it."""
    return looks_like_names(cells) and (_is_title(cells) or _is_title(above) or not looks_like_names(above))


def _is_title(cells: list[str]) -> bool:
    return len(set(cells) - {""}) == 1


def _rows(grid: Grid) -> Iterator[Row]:
    margin = min((next(i for i, text in enumerate([*cells, "end"]) if text) for _, cells in grid), default=0)
    has_two_header_rows = [looks_like_names(cells) for _, cells in grid[:3]] == [True, True, False]
    for index, (number, cells) in enumerate(grid):
        if index or not has_two_header_rows:
            yield Row(number, list(map(Cell, cells[margin:])))
            continue
        # A name spans the columns over which it is repeated, or which are blank beside it.
        padded = cells[margin:] + [""] * (len(grid[1][1]) - len(cells))
        names: Iterator[str] = accumulate(padded, lambda left, name: name or left)
        yield Row(number, [Cell(name, len(list(run))) for name, run in groupby(names)])
