"""Markdown to plain text, line for line."""

import re
from collections.abc import Iterator

import lxml.html
from markdown_it import MarkdownIt
from markdown_it.token import Token

from tomds.data.files.document import BLANK_LINE, Piece, table_row

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"\A---\n\w[\w-]*:.*?\n---$", re.S | re.M)
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]:?")


def markdown_lines(text: str) -> Iterator[Piece]:
    """Front matter, fenced code, images and struck-out words are left out."""
    text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    line = 1
    cells: list[str] | None = None
    for token in _PARSER.parse(text):
        line = token.map[0] + 1 if token.map else line
        if token.type == "tr_open":
            cells = []
        elif token.type == "tr_close":
            yield line, table_row(cells or []) + BLANK_LINE
            cells = None
        elif token.type == "inline" and cells is not None:
            cells.append(_block_text(token))
        elif block := _block_text(token):
            yield from ((number, f"{part}\n") for number, part in enumerate(block.split("\n"), line))
            yield line, "\n"


def _block_text(token: Token) -> str:
    if token.type == "inline":
        return _FOOTNOTE_MARK.sub("", "".join(_inline_texts(token)))
    if token.type == "html_block":
        block = lxml.html.document_fromstring(f"<body>{token.content}</body>")
        return "".join(block.xpath("//text()[not(parent::script or parent::style)]")).rstrip()
    # An indented block is as often indented prose as it is code.
    return token.content.rstrip() if token.type == "code_block" else ""


def _inline_texts(inline: Token) -> Iterator[str]:
    struck = 0
    for child in inline.children or []:
        struck += child.nesting if child.tag == "s" else 0
        if child.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif child.type in ("text", "code_inline") and not struck:
            yield child.content
        elif child.type == "html_inline" and child.content.lower().startswith("<br"):
            yield " "
