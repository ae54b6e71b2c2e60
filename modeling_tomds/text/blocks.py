"""A document as blocks: paragraphs, items, rows, marked headings and code. Later passes say what each one is for."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Literal

from tomds.text.furniture import is_navigation, leading_menu
from tomds.text.lines import Line, read_lines
from tomds.text.markup import Traced, without_markdown
from tomds.text.pieces import Piece, code_pieces, pieces_of
from tomds.text.tables import read_table, table_at
from tomds.text.wrapping import Wrapping

# A "label" introduces a list or a value. A "field" is about the document: a header's line, a date line.
Kind = Literal["text", "item", "row", "columns", "code", "title", "heading", "question", "label", "field", "matter"]

_BULLET = re.compile(
    r"([-*+–]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})\)|(?:\d{1,3}|[a-z]|[ivx]{2,4})\.)\s+|([•‣◦▪·●○■►➢\uf0b7])\s*"
)
_HASHES = re.compile(r"(#{1,6})\s+(?!of )")
_RULE = re.compile(r"([-=*_~])(?: ?\1){2,}+|`{3,}\w*")
_FIELD = re.compile(
    r"\**(?:From|To|Cc|Bcc|Date|Sent|Subject|Reply-To|In-Reply-To|Message-ID|MIME-Version|Content-[\w-]+|X-[\w-]+):"
    r"|[-_ ]*(?i:(?:begin )?(?:original|forwarded) message)[-_: ]*$"
)
_MATTER = re.compile(r"[\w-]+:(?: |$)")
_LONGEST_MATTER = 50  # lines
_LONGEST_HEADING = 300  # characters
_EMPTY = Traced("", ())


@dataclass(slots=True)
class Block:
    kind: Kind
    line: Line  # its first
    body: Traced = _EMPTY
    level: int = 0  # of a heading
    marker: str = ""  # of an item
    pieces: list[Piece] = field(default_factory=list)
    speaker: str = ""
    is_turn: bool = False
    quote_depth: int = 0
    date: str | None = None  # if not the document's
    lead_in: str = ""
    introduces: bool = False  # its last sentence does nothing but lead into a list

    @property
    def text(self) -> str:
        return self.body.text

    def split(self) -> None:
        """Fill in `pieces`, once labels and datelines are off the body. A heading is one piece."""
        self.pieces = self.pieces or pieces_of(self.body)
        if self.kind in ("title", "heading") and len(self.pieces) > 1:
            text = " ".join(piece.text for piece in self.pieces)
            self.pieces = [Piece(self.pieces[0].start, self.pieces[-1].end, text)]


def read_blocks(document: str, lexicon: Container[str]) -> list[Block]:
    lines = read_lines(document)
    matter = _front_matter(lines)
    blocks = [Block("matter", line, line.traced) for line in lines[1:matter]]
    blocks += _blocks(lines[matter:], Wrapping([line for line in lines if not line.is_code], lexicon))
    return [block for block in blocks if block.text or block.pieces]


def _front_matter(lines: list[Line]) -> int:
    """The line that closes it, or 0."""
    texts = [line.text for line in lines[:_LONGEST_MATTER]]
    if len(texts) < 3 or texts[0] != "---" or "---" not in texts[1:] or not _MATTER.match(texts[1]):
        return 0
    end = texts.index("---", 1)
    return end if all(_MATTER.match(line.text) or line.margin or line.text[0] == "-" for line in lines[1:end]) else 0


def _blocks(lines: list[Line], wrapping: Wrapping) -> Iterator[Block]:
    index = 0
    while index < len(lines):
        line, size = lines[index], 1
        if line.is_code:
            yield Block("code", line, pieces=code_pieces(line))
        elif table := table_at(lines, index):
            header, rows = read_table(table)
            yield Block("columns", line, pieces=header)
            yield from (Block("row", line, pieces=row) for row in rows)
            size = len(table)
        elif _RULE.fullmatch(line.text) or is_navigation(line.text):
            pass
        elif level := _heading_level(lines, index):
            hashes = _HASHES.match(line.text)
            title = line.traced.cut(hashes.end() if hashes else 0, len(re.sub(r" #+$", "", line.text)))
            yield Block("heading", line, without_markdown(title).stripped(), level)
        elif _FIELD.match(line.text):
            yield Block("field", line, without_markdown(line.traced))
        else:
            paragraph = _paragraph(lines, index, wrapping)
            bullet = _BULLET.match(line.text)
            body = wrapping.unwrapped(paragraph).cut(bullet.end() if bullet else leading_menu(line.text))
            marker = (bullet[1] or bullet[2]) if bullet else ""
            yield Block("item" if bullet else "text", line, without_markdown(body).stripped(), marker=marker)
            size = len(paragraph)
        index += size


def _heading_level(lines: list[Line], index: int) -> int:
    text = lines[index].text
    if len(text) > _LONGEST_HEADING:
        return 0
    if hashes := _HASHES.match(text):
        return len(hashes[1])
    below = lines[index + 1] if index + 1 < len(lines) else None
    if below is None or below.after_blank or text[-1] in ".:" or not _RULE.fullmatch(below.text) or text[0] in "-*•":
        return 0
    return {"=": 1, "-": 2, "~": 3}.get(below.text[0], 0)


def _paragraph(lines: list[Line], first: int, wrapping: Wrapping) -> list[Line]:
    paragraph = [lines[first]]
    is_item = _BULLET.match(lines[first].text) is not None
    for index in range(first + 1, len(lines)):
        line = lines[index]
        if line.is_code or _RULE.fullmatch(line.text) or _FIELD.match(line.text) or _heading_level(lines, index):
            break
        # A wrap can put "12." or a dash at the start of a line.
        if _BULLET.match(line.text) and (
            is_item or line.after_blank or line.text[0] in "•*" or not wrapping.is_full(paragraph[-1].text, line.text)
        ):
            break
        hangs = is_item and not line.after_blank and line.indent > paragraph[0].indent
        if is_item and not hangs and not (line.text[0].islower() or wrapping.is_full(paragraph[-1].text, line.text)):
            break
        if not (hangs or wrapping.continues(paragraph, line)) or table_at(lines, index):
            break
        paragraph.append(line)
    return paragraph
