"""Pipe and tab-separated tables, whose rows read as "Model: Heron; Load (kg): 750"."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, repeat, takewhile

from tomds.text.lines import Line
from tomds.text.markup import Traced, clean, without_markdown
from tomds.text.pieces import LONGEST, Piece, pieces_of
from tomds.text.words import count_words

_CELL = {"|": re.compile(r"((?:\\.|[^|\\])*+\\?)(?:\||$)"), "\t": re.compile(r"([^\t]*)(?:\t|$)")}
_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|+ \t]+")
_MARKER = re.compile(r"(?:\W|\(?\w{1,2}[.)]|\d+(?:\.\d+)+)\t")  # a list item set with a tab
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[$£€]?\d[\d.,]*%?")
_LONGEST_NAME = 200  # characters, as it is repeated in every row


def table_at(lines: Sequence[Line], first: int) -> list[Line]:
    """The lines of the table that starts here, if one does."""
    head = lines[first]
    if first + 1 == len(lines) or (separator := _separator(head, lines[first + 1])) is None:
        return []
    rest = (lines[index] for index in range(first + 1, len(lines)))
    return [head, *takewhile(lambda line: _is_row(line, separator), rest)]


def read_table(lines: Sequence[Line]) -> tuple[list[Piece], list[list[Piece]]]:
    """The header, if the table has one, and each row's sentences."""
    separator = _separator(lines[0], lines[1]) or "|"
    names = [clean(cell.text)[:_LONGEST_NAME] for cell in _cells(lines[0], separator)]
    if (
        _RULE.fullmatch(lines[1].text)
        or not names[0]
        or not (names[0][-1] == ":" or any(map(_FIGURE.fullmatch, names)))
    ):
        header, lines = _row(lines[0], separator, None), lines[1:]
    else:
        header, names = [], []
    return header, [_row(line, separator, names) for line in lines if not _RULE.fullmatch(line.text)]


def _separator(head: Line, second: Line) -> str | None:
    if "|" in head.text and _is_row(second, "|"):
        pipes = head.text.count("|")
        if _RULE.fullmatch(second.text) or (pipes == second.text.count("|") > 1 and head.text[0] == "|"):
            return "|"
    is_tabbed = "\t" in head.text or head.margin.count("\t") == second.text.count("\t") > len(second.margin)
    is_tabbed = is_tabbed and _is_row(second, "\t") and not _MARKER.match(head.text)
    return "\t" if is_tabbed else None


def _is_row(line: Line, separator: str) -> bool:
    return separator in line.text and not line.after_blank and not line.is_code


def _cells(line: Line, separator: str) -> Iterator[Traced]:
    if separator == "\t":
        yield from [Traced("", [])] * line.margin.count("\t")
    traced = line.traced.cut(line.text.startswith("|"))
    for cell in _CELL[separator].finditer(traced.text):
        if cell[0]:
            yield without_markdown(traced.cut(*cell.span(1))).stripped()


def _row(line: Line, separator: str, names: list[str] | None) -> list[Piece]:
    named = zip(chain(names or [], repeat("")), _cells(line, separator), strict=False)
    cells = [(f"{name.rstrip(':')}: " if name else "", cell) for name, cell in named if cell.text]
    texts = [name + clean(cell.text) for name, cell in cells]
    is_pair = names is not None and len(texts) == 2 and not any(names)
    text = f"{texts[0].rstrip(':')}: {texts[1]}" if is_pair else "; ".join(texts)
    if count_words(text) <= LONGEST and len(text) <= 20 * LONGEST:
        return [Piece(line.start, line.end, text)] if text else []
    # Too long for one sentence: each part keeps its column's name and the row's label.
    label = f"{texts[0]}; " if len(texts[0]) <= _LONGEST_NAME else ""
    return [
        piece._replace(text=(label if column else "") + name + piece.text)
        for column, (name, cell) in enumerate(cells)
        for piece in pieces_of(cell)
    ]
