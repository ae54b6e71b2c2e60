"""The rows of a table in a PDF, where the text of one cell may run over several lines."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tomds.data.files.pdf.phrases import Phrase
from tomds.data.files.tables import Cell, Row
from tomds.data.row_formats import is_figure, looks_like_names

Line = list[Phrase]  # level with each other, from left to right
Span = tuple[float, float]

_WITHIN_CELL = 1.4  # ems from line to line


def overlaps(phrase: Phrase, span: Span) -> bool:
    return phrase.left < span[1] and span[0] < phrase.right


def nearest(phrase: Phrase, columns: Sequence[Span]) -> int:
    """The column that it overlaps most, or lies closest to."""
    return max(range(len(columns)), key=lambda i: min(phrase.right, columns[i][1]) - max(phrase.left, columns[i][0]))


class StoredOrder:
    """Most programs store a table cell by cell, and that order then tells which lines belong together."""

    def __init__(self, lines: Sequence[Line], columns: Sequence[Span]) -> None:
        self.column = {phrase.order: nearest(phrase, columns) for line in lines for phrase in line}
        steps = list(pairwise(sorted(self.column)))
        end = max(phrase.order for line in lines if len(line) > 1 for phrase in line)
        is_by_column = not any(self.column[after] < self.column[before] for before, after in steps if after <= end)
        below = (after for before, after in steps if self.column[before] == self.column[after])
        self.continuations = set() if is_by_column else set(below)  # phrases that carry on the cell before them

    @property
    def has_wrapped_cells(self) -> bool:
        return 3 * len(self.continuations) > len(self.column)

    def joins(self, row: list[str], line: Line, latest: int) -> bool:
        """`latest` is the last phrase of `row` that the file stores."""
        fits = all(phrase.order in self.continuations or not row[self.column[phrase.order]] for phrase in line)
        return fits and any(phrase.order in self.continuations or phrase.order < latest for phrase in line)


def table_rows(lines: Sequence[Line], order: StoredOrder) -> tuple[list[Row], int]:
    """The rows, and how many of the lines they take up. The rest are text that follows the table."""
    last_wide, width = max(index for index, line in enumerate(lines) if len(line) > 1), max(order.column.values()) + 1
    rows: list[list[str]] = []
    used = latest = 0
    for index, line in enumerate(lines):
        cells = [""] * width
        for phrase in line:
            cells[order.column[phrase.order]] = f"{cells[order.column[phrase.order]]} {phrase.text}".lstrip()
        is_tight = index and _drop(lines[index - 1], line) < _WITHIN_CELL * line[0].size
        if is_tight and _runs_on(rows[-1], cells, order.joins(rows[-1], line, latest), is_header=len(rows) == 1):
            rows[-1] = [f"{above} {below}".strip() for above, below in zip(rows[-1], cells, strict=True)]
        elif index > last_wide:
            break
        else:
            rows.append(cells)
        used, latest = used + 1, max(latest, *(phrase.order for phrase in line))
    return list(_with_later_headers(rows)), used


def _drop(above: Line, below: Line) -> float:
    return min(phrase.baseline for phrase in above) - max(phrase.baseline for phrase in below)


def _with_later_headers(rows: list[list[str]]) -> Iterator[Row]:
    """Below figures, a line of text and then a row of names are the title and header of another table."""
    titles = {
        index
        for index, (above, row, below) in enumerate(zip(rows, rows[1:], rows[2:], strict=False), 1)
        if row[0] and not any(row[1:]) and looks_like_names(below) and not looks_like_names(above)
    }
    for index, row in enumerate(rows):
        cells = [Cell(row[0], len(row))] if index in titles else list(map(Cell, row))
        yield Row(0, cells, is_header=index - 1 in titles)


def _runs_on(row: list[str], line: list[str], is_stored_so: bool, is_header: bool) -> bool:
    if any(is_figure(above[-30:]) and is_figure(below) for above, below in zip(row, line, strict=True)):
        return False
    if is_stored_so or not line[0]:
        return True
    if not row[0]:
        return not is_header
    is_mid_sentence = not line[0][0].isupper() and not line[0][0].isdigit()
    return is_mid_sentence and (row[0][0].isupper() or not any(line[1:]))
