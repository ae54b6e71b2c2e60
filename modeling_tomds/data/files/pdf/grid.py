"""The rows of a table in a PDF, where the text of one cell may run over several lines."""

from collections.abc import Sequence

from tomds.data.files.pdf.phrases import Phrase
from tomds.data.files.tables import Cell
from tomds.data.row_formats import is_figure

Line = list[Phrase]  # level with each other, from left to right
Span = tuple[float, float]

_WITHIN_CELL = 1.4  # ems from line to line


def overlaps(phrase: Phrase, span: Span) -> bool:
    return phrase.left < span[1] and span[0] < phrase.right


def nearest(phrase: Phrase, columns: Sequence[Span]) -> int:
    """The column that it overlaps most, or lies closest to."""
    return max(range(len(columns)), key=lambda i: min(phrase.right, columns[i][1]) - max(phrase.left, columns[i][0]))


def table_rows(lines: Sequence[Line], columns: Sequence[Span]) -> tuple[list[list[Cell]], int]:
    """The rows, and how many of the lines they take up. The rest are text that follows the table."""
    last_wide = max(index for index, line in enumerate(lines) if len(line) > 1)
    rows: list[list[str]] = []
    used = 0
    for index, line in enumerate(lines):
        cells = [""] * len(columns)
        for phrase in line:
            column = nearest(phrase, columns)
            cells[column] = f"{cells[column]} {phrase.text}".lstrip()
        is_tight = index and lines[index - 1][0].baseline - line[0].baseline < _WITHIN_CELL * line[0].size
        if is_tight and _runs_on(rows[-1], cells, is_header=len(rows) == 1):
            rows[-1] = [f"{above} {below}".strip() for above, below in zip(rows[-1], cells, strict=True)]
        elif index > last_wide:
            break
        else:
            rows.append(cells)
        used += 1
    return [list(map(Cell, row)) for row in rows], used


def _runs_on(row: list[str], line: list[str], is_header: bool) -> bool:
    if any(is_figure(above[-30:]) and is_figure(below) for above, below in zip(row, line, strict=True)):
        return False
    if not line[0] or not row[0]:
        return not line[0] or not is_header
    is_mid_sentence = not line[0][0].isupper() and not line[0][0].isdigit()
    return is_mid_sentence and (row[0][0].isupper() or not any(line[1:]))
