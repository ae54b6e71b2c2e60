"""Tables as pipe tables, so that each value stays under the name of its column."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile, zip_longest
from typing import NamedTuple

from tomds.data.files.document import Piece
from tomds.data.files.markup import one_line, paragraph
from tomds.data.row_formats import is_figure, looks_like_names
from tomds.errors import TomdsError

MAX_CELLS = 20_000_000

_DEEPEST_HEADER = 4
_LINE_BREAK = re.compile(r"(?<=\w)\n(?=[A-Z0-9])")  # in a cell, it parts the items of a list


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


class Row(NamedTuple):
    number: int
    cells: Sequence[Cell]
    is_header: bool = False  # the file marks it so


def table(rows: Sequence[Row]) -> Iterator[Piece]:
    """A cell that spans columns or rows is repeated in each. One that spans the table is a line of text in it."""
    rows = [row for row in _unmerged(rows) if any(cell.text for cell in row.cells)]
    width = max((len(row.cells) for row in rows), default=0)
    header: list[str] | None = None
    for is_text, group in groupby(rows, key=lambda row: row.cells[0].columns >= width):
        run = list(group)
        if is_text:
            yield from ((row.number, paragraph(row.cells[0].text)) for row in run)
            continue
        number = run[0].number
        if header is None or run[0].is_header:
            depth = _header_depth(run)
            header, run = _column_names(run[:depth], width), run[depth:]
        if run:
            yield number, _line(header) + _line(["---"] * width)
            yield from ((row.number, _line([cell.text for cell in row.cells], width)) for row in run)
            yield run[-1].number, "\n"
        elif len(rows) == 1:
            yield number, paragraph("; ".join(filter(None, header)))


def _unmerged(rows: Sequence[Row]) -> Iterator[Row]:
    above: dict[int, Cell] = {}
    count = 0
    for row in rows:
        grid = {column: cell._replace(rows=cell.rows - 1) for column, cell in above.items() if cell.rows > 1}
        column = 0
        for cell in row.cells:
            while column in grid:
                column += 1
            if count + column + cell.columns > MAX_CELLS:
                raise TomdsError(f"has a table of more than {MAX_CELLS:,} cells, which is the limit")
            text = one_line(_LINE_BREAK.sub("; ", cell.text.strip()))
            grid |= dict.fromkeys(range(column, column + cell.columns), Cell(text, cell.columns, cell.rows))
            column += cell.columns
        above, cells = grid, [grid.get(column, Cell("")) for column in range(max(grid, default=-1) + 1)]
        count += len(cells)
        yield Row(row.number, cells, row.is_header)


def _header_depth(rows: Sequence[Row]) -> int:
    marked = len(list(takewhile(lambda row: row.is_header, rows)))
    depth = marked if 0 < marked < len(rows) else int(bool(marked) or _names_columns(rows))
    while 0 < depth < min(len(rows) - 1, _DEEPEST_HEADER) and _is_subdivided(rows[depth - 1], rows[depth]):
        depth += 1
    return depth


def _names_columns(rows: Sequence[Row]) -> bool:
    first = [cell.text for cell in rows[0].cells]
    if not looks_like_names(first):
        return False
    if len(first) != 2:
        return True
    # Two columns may instead be labels and their values, which mix figures and words, or terms and their meanings.
    kinds = {is_figure(row.cells[1].text) for row in rows[1:] if len(row.cells) == 2 and row.cells[1].text}
    is_short = first[1].count(" ") < 2 or any(2 * len(first[1]) < len(row.cells[-1].text) for row in rows)
    return kinds == {True} or (kinds == {False} and is_short)


def _is_subdivided(row: Row, below: Row) -> bool:
    return any(cell.columns > 1 and cell.text for cell in row.cells) and looks_like_names(
        [cell.text for cell in below.cells]
    )


def _column_names(rows: Sequence[Row], width: int) -> list[str]:
    columns = zip_longest([""] * width, *([cell.text for cell in row.cells] for row in rows), fillvalue="")
    return [one_line(" ".join(dict.fromkeys(column))) for column in columns]


def _line(texts: list[str], width: int = 0) -> str:
    return "| " + " | ".join(text.replace("|", r"\|") for text in texts + [""] * (width - len(texts))) + " |\n"
