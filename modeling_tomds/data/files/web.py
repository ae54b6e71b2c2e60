"""The main content of a web page, with the line of the page's source that each word is on."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import groupby
from typing import Any

import trafilatura

from tomds.data.files.document import BLANK_LINE, FileText, Piece, table_row

# Trafilatura keeps menus when a page is short, and always keeps struck-out words.
_NEVER_CONTENT = "//nav|//footer|//*[@role='navigation']|//del|//s|//strike"
_INLINE_TAGS = ("code", "hi", "ref")
_WORD = re.compile(r"\S+\s*")
_OPENING_LENGTH = 40


def html_lines(html: str) -> Iterator[Piece]:
    content: Any = trafilatura.bare_extraction(html, include_comments=False, prune_xpath=_NEVER_CONTENT)
    if content is None:
        return
    page = _SourceText.read(html)
    position = 0
    for block in _blocks(content.body):
        position = _find(page, block, position)
        for word in _WORD.findall(block + BLANK_LINE):
            position = _find(page, word, position, within=len(word) + _OPENING_LENGTH)
            yield page.number_at(position), word
            position += len(word.strip())


def _blocks(element: Any) -> Iterator[str]:
    """The headings, paragraphs, list items and table rows in Trafilatura's tree."""
    if element.tag == "row":
        parts = [(False, table_row(" ".join(_blocks(cell)) for cell in element))]
    else:
        parts = [(True, element.text or "")]
        for child in element:
            if child.tag == "lb":
                parts.append((True, "\n"))
            elif child.tag in _INLINE_TAGS:
                parts.append((True, "".join(child.itertext())))
            else:
                parts += [(False, BLANK_LINE.join(_blocks(child)))]
            parts.append((True, child.tail or ""))
    for is_inline, run in groupby(parts, key=lambda part: part[0]):
        if block := ("" if is_inline else BLANK_LINE).join(text for _, text in run).strip():
            yield from block.split(BLANK_LINE)


def _find(page: FileText, text: str, start: int, within: int | None = None) -> int:
    """Where the page next has the opening of `text`; `start` if extraction has changed it."""
    opening = "".join(text.split())[:_OPENING_LENGTH]
    found = page.text.find(opening, start, start + within if within else None)
    return found if found >= 0 else start


class _SourceText(HTMLParser):
    """Trafilatura forgets line numbers. This is the page's text without white space, for finding them again."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[Piece] = [(1, "")]

    @classmethod
    def read(cls, html: str) -> FileText:
        parser = cls()
        parser.feed(html)
        parser.close()
        return FileText.join("", "line", parser.pieces)

    def handle_data(self, data: str) -> None:
        if self.lasttag != "title" and not self.cdata_elem:
            lines = enumerate(data.split("\n"), self.getpos()[0])
            self.pieces += [(number, "".join(line.split())) for number, line in lines]
