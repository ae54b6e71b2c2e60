"""An HTML tree as light Markdown, with the line of the source that each piece is on."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from tomds.data.files import markup, scripts
from tomds.data.files.document import Piece
from tomds.data.files.equations import equation
from tomds.data.files.tables import Cell, Row, table

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_LISTS = ("ul", "ol", "menu")
_BLOCKS = frozenset(
    {"body", "div", "p", "main", "article", "section", "aside", "header", "footer", "nav", "address", "blockquote"}
    | {"figure", "figcaption", "details", "summary", "form", "fieldset", "legend", "center", "hr", "hgroup", "dl"}
    | {"dt", "dd", "li", "table", "caption", "tr", "td", "th", *_LISTS, *HEADINGS}
)
_SPACES = re.compile(r"[ \t\f]+")
_LOOKS_LIKE_MARKUP = re.compile(r"[*<\[~\\]|\b_")
_WIDEST_SPAN = 1000


class Block(NamedTuple):
    element: Any
    pieces: list[Piece]


def blocks(root: Any, line: int = 1) -> list[Block]:
    writer = _Writer(line)
    writer.read(root)
    writer.end_block(root)
    return writer.blocks


class _Writer:
    def __init__(self, line: int, in_cell: bool = False) -> None:
        self.blocks: list[Block] = []
        self.line, self.in_cell = line, in_cell
        self.words: list[Piece] = []  # of the open block
        self.marker = ""  # opens the next block
        self.quotes = 0
        self.lists: list[int | None] = []  # the next number in each open list

    def read(self, element: Any, container: Any = None) -> None:
        container = element if container is None or element.tag in _BLOCKS else container
        self._text(element.text)
        for child in element:
            if isinstance(child.tag, str):
                self.line = max(self.line, child.sourceline or 0)
                self._element(child, container)
            self._text(child.tail)

    def end_block(self, element: Any) -> None:
        words, self.words = self.words, []
        if not any(text.strip() for _, text in words):
            return
        marker, self.marker = self.marker or markup.indent(len(self.lists)), ""
        line_break = " " if marker.startswith("#") else "\n" + markup.indent(len(self.lists))
        pieces = [(number, text.replace("\n", line_break)) for number, text in _tidy(words)]
        pieces[0] = (pieces[0][0], ("" if self.in_cell else marker) + pieces[0][1])
        self._add(element, [*pieces, (pieces[-1][0], markup.BLANK_LINE)])

    def _element(self, element: Any, container: Any) -> None:
        tag = element.tag
        if tag == "br":
            self.words.append((self.line, "\n"))
        elif tag in ("sup", "sub"):
            self.words.append((self.line, (scripts.raised if tag == "sup" else scripts.lowered)(self._inside(element))))
        elif tag == "code" and not len(element) and _LOOKS_LIKE_MARKUP.search(element.text or ""):
            self._text(f"`{element.text}`")
        elif tag == "math":
            self.words.append((self.line, equation(element)))
        elif tag == "pre" or (tag == "table" and _holds_data(element)):
            self.end_block(container)
            self._add(element, list(self._code(element) if tag == "pre" else self._table(element)))
        elif tag in _BLOCKS:
            self.end_block(container)
            self._block(element)
        else:
            self.read(element, container)

    def _block(self, element: Any) -> None:
        tag = element.tag
        if tag in HEADINGS:
            self.marker = "#" * int(tag[1]) + " "
        elif tag == "li":
            number = self.lists[-1] if self.lists else None
            self.marker = markup.list_marker(max(len(self.lists) - 1, 0), number)
            if number is not None:
                self.lists[-1] = number + 1
        elif tag in _LISTS:
            self.lists.append(_count(element.get("start")) if tag == "ol" else None)
        self.quotes += tag == "blockquote"
        self.read(element)
        self.end_block(element)
        self.quotes -= tag == "blockquote"
        if tag in _LISTS:
            self.lists.pop()
        elif tag in ("li", *HEADINGS):
            self.marker = ""

    def _text(self, text: str | None) -> None:
        if text:
            *ended, last = text.split("\n")
            self.words += enumerate([*(f"{line} " for line in ended), last], self.line)
            self.line += len(ended)

    def _add(self, element: Any, pieces: list[Piece]) -> None:
        if pieces and self.quotes and not self.in_cell:
            mark = "> " * self.quotes
            pieces = [(number, text.replace("\n", "\n" + mark)) for number, text in pieces]
            pieces[0] = (pieces[0][0], mark + pieces[0][1])
            pieces[-1] = (pieces[-1][0], pieces[-1][1].replace(mark + "\n", "\n").removesuffix(mark))
        if pieces:
            self.blocks.append(Block(element, pieces))

    def _inside(self, element: Any) -> str:
        inner = _Writer(max(self.line, element.sourceline or 0), in_cell=True)
        inner.read(element)
        inner.end_block(element)
        self.line = inner.line
        text = "".join(text for block in inner.blocks for _, text in block.pieces)
        return text.replace(markup.BLANK_LINE, "\n").strip()

    def _code(self, element: Any) -> Iterator[Piece]:
        for line_break in element.iter("br"):
            line_break.text = "\n"
        if (code := element.text_content()).strip():
            fence, first = markup.fence_for(code), self.line + len(code) - len(code.lstrip("\n"))
            yield first, fence + "\n"
            yield from ((number, line + "\n") for number, line in enumerate(code.strip("\n").split("\n"), first))
            self.line += code.count("\n")
            yield self.line, fence + markup.BLANK_LINE

    def _table(self, element: Any) -> Iterator[Piece]:
        for caption in element.iterchildren("caption"):
            yield self.line, markup.paragraph(self._inside(caption))
        rows = []
        for row in element.iter("tr"):
            self.line = number = max(self.line, row.sourceline or 0)
            cells = list(row.iter("td", "th"))
            is_header = row.getparent().tag == "thead" or all(cell.tag == "th" or _is_blank(cell) for cell in cells)
            rows.append(Row(number, list(map(self._cell, cells)), is_header))
            self.line += (row.tail or "").count("\n")
        yield from table(rows)

    def _cell(self, element: Any) -> Cell:
        return Cell(self._inside(element), _count(element.get("colspan")), _count(element.get("rowspan")))


def _tidy(words: list[Piece]) -> list[Piece]:
    """One piece for each line of the source, with white space as a browser shows it."""
    pieces: list[Piece] = []
    for number, group in groupby(words, key=lambda piece: piece[0]):
        text = _SPACES.sub(" ", "".join(text for _, text in group)).replace(" \n", "\n").replace("\n ", "\n")
        if not pieces:
            text = text.lstrip()
        elif pieces[-1][1][-1] in " \n":
            text = text.lstrip(" ")
        if text:
            pieces.append((number, text))
    while not pieces[-1][1].strip():
        pieces.pop()
    return [*pieces[:-1], (pieces[-1][0], pieces[-1][1].rstrip())]


def _holds_data(element: Any) -> bool:
    """Old pages and mails use tables to lay out their text."""
    if element.get("role") == "presentation" or next(element.iterdescendants("table"), None) is not None:
        return False
    if next(element.iter("th"), None) is not None:
        return True
    wide_rows = sum(len(row) > 1 for row in element.iter("tr"))
    return wide_rows > 1 and not element.xpath("boolean(.//td/p[3] | .//h1 | .//h2 | .//h3)")


def _is_blank(cell: Any) -> bool:
    return not len(cell) and not (cell.text or "").strip()


def _count(value: str | None) -> int:
    return min(max(int(value[:9]), 1), _WIDEST_SPAN) if value and value.isdecimal() else 1
