"""A document's lines, without page furniture and quote marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tomds.text.furniture import page_furniture
from tomds.text.markup import Traced, without_tags

_FENCE = re.compile(r"(?<![^\n\r])[ \t]*+(`{3,}+|~{3}(?!~))([^\n\r`]*+)(?![^\n\r])")
_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(\r\n|.|\Z)", re.S)
_QUOTE_MARKS = re.compile(r"(?: {0,3}>)+ ?")
_COMPARISON = re.compile(r"\s*> ?[=$£€-]?\s?\.?\d")


class Line(NamedTuple):
    start: int
    text: str
    margin: str = ""  # the white space before it
    depth: int = 0  # of ">" marks
    after_blank: bool = False
    is_code: bool = False  # a whole fenced block

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def indent(self) -> int:
        return len(self.margin.expandtabs(4))

    @property
    def traced(self) -> Traced:
        return Traced(self.text, range(self.start, self.end))


def read_lines(document: str) -> list[Line]:
    pages: list[list[Line]] = [[]]
    done = 0
    for start, end in _fenced(document):
        _add_lines(document[done:start], done, pages)
        code = document[start:end].strip()
        pages[-1].append(Line(document.index(code[0], start), code, is_code=True))
        done = end
    _add_lines(document[done:], done, pages)
    pages = [page for page in pages if page]
    furniture = page_furniture([[line.text for line in page] for page in pages]) if "\f" in document else set()
    return [line for page, lines in enumerate(pages) for row, line in enumerate(lines) if (page, row) not in furniture]


def _fenced(document: str) -> Iterator[tuple[int, int]]:
    opening = None
    for fence in _FENCE.finditer(document) if "```" in document or "~~~" in document else ():
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening.start(), fence.end()
            opening = None


def _add_lines(text: str, offset: int, pages: list[list[Line]]) -> None:
    rows = list(_LINE.finditer(without_tags(text)))
    after_blank = False
    for index, row in enumerate(rows):
        marks = _QUOTE_MARKS.match(row[1])
        quoted = marks[0] if marks and _is_quoted(rows, index) else ""
        rest = row[1][len(quoted) :]
        if core := rest.strip().strip("\ufeff"):
            margin = rest[: rest.index(core[0])]
            start = offset + row.start() + len(quoted) + len(margin)
            pages[-1].append(Line(start, core, margin, quoted.count(">"), after_blank))
        # A sentence can run on over a page break, whatever space is left there.
        after_blank = (not core and bool(pages[-1])) or row[2] == "\u2029"
        if row[2] == "\f":
            pages.append([])
            after_blank = False


def _is_quoted(rows: list[re.Match[str]], index: int) -> bool:
    """A line such as "> 500" is a comparison, unless it stands in a quotation."""
    near = (row[1] for row in rows[max(0, index - 2) : index + 2])
    return any(text.endswith("wrote:") or (_QUOTE_MARKS.match(text) and not _COMPARISON.match(text)) for text in near)
