"""Clean sentences of bounded length, with their offsets in the document."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tomds.text.furniture import is_notice
from tomds.text.lines import Line
from tomds.text.markup import Traced, clean
from tomds.text.sentences import Span, is_finished, sentence_spans
from tomds.text.words import WORD

LONGEST = 100  # words; text without full stops is cut into pieces of this size
_TOKEN = re.compile(r"\S{1,200}")
_FIRST_LINE = re.compile(r"[^\n\r]*")
_STATEMENT_END = re.compile(r"(?<=[^\s{\[(,:;\\|&])[ \t]*+[\n\r]\s*+(?![})\]])")


class Piece(NamedTuple):
    start: int
    end: int
    text: str


def pieces_of(traced: Traced) -> list[Piece]:
    found = (
        Piece(traced.places[first], traced.places[last - 1] + 1, clean(traced.text[first:last]))
        for span in sentence_spans(traced.text)
        for first, last in _bounded(traced.text, *span)
    )
    return [piece for piece in found if WORD.search(piece.text) and not is_notice(piece.text)]


def code_pieces(fenced: Line) -> list[Piece]:
    """A fenced block on one line in backticks, or on several if it is long."""
    code = fenced.text.rstrip(fenced.text[0])
    pieces = []
    for start, end in _chunks(code, len(_FIRST_LINE.findall(code)[0]), len(code)):
        text = " ".join(_STATEMENT_END.sub("; ", code[start:end]).replace("\\\n", " ").split())
        pieces.append(Piece(fenced.start + start, fenced.start + end, f"`{text}`"))
    if pieces:
        pieces[0] = pieces[0]._replace(start=fenced.start)
        pieces[-1] = pieces[-1]._replace(end=fenced.end)
    return pieces


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    # A real sentence gets more room, since its end may qualify its start.
    room = 2 * LONGEST if is_finished(text[max(start, end - 24) : end]) else LONGEST
    if end - start <= 8 * room and len(text[start:end].split()) <= room:
        yield start, end
    else:
        yield from _chunks(text, start, end)


def _chunks(text: str, start: int, end: int) -> Iterator[Span]:
    size = count = last = 0
    for token in _TOKEN.finditer(text, start, end):
        if not count:
            start = token.start()
        size, count, last = size + len(token[0]), count + 1, token.end()
        if count == LONGEST or size > 8 * LONGEST:
            yield start, last
            size = count = 0
    if count:
        yield start, last
