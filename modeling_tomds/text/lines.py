"""Which lines of a document belong to one paragraph."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tomds.text.furniture import is_navigation, leading_furniture, running_heads
from tomds.text.sentences import is_finished, trimmed
from tomds.text.words import STOP_WORDS

BULLET = re.compile(r"(?:[-*+–]|#{1,6}|\(?\d{1,2}[.)])\s+|[•‣◦▪·]\s*")

_PAGE = re.compile(r"[^\f]+")
_LINE = re.compile(r"[^\n\r\v\x85\u2028\u2029]+")
_BLANK_LINE = re.compile(r"\n[^\n]*\n|\r[^\r]*\r|\u2029")
_SPEAKER = re.compile(r"[A-Z]\w*(?: [A-Z\d]\w*){0,2}: ")
_WIDEST_WRAP = 160


class Line(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def paragraph_lines(document: str) -> Iterator[list[Line]]:
    """Each paragraph's lines, with furniture left out and hard wraps undone."""
    lines = _content_lines(document)
    width = _wrap_width(lines)
    proportional = width is not None and _is_proportional(lines, width)
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and not _continues(
            paragraph[-1], line, document[paragraph[-1].end : line.start], width, proportional
        ):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _content_lines(document: str) -> list[Line]:
    pages = [
        [
            Line(start, document[start:end])
            for match in _LINE.finditer(document, *page.span())
            for first, last in trimmed(document, *match.span())
            for start, end in trimmed(document, first + leading_furniture(document[first:last]), last)
        ]
        for page in _PAGE.finditer(document)
    ]
    heads = running_heads([[line.text for line in page] for page in pages])
    return [
        line
        for page, lines in enumerate(pages)
        for index, line in enumerate(lines)
        if (page, index) not in heads and not is_navigation(line.text)
    ]


def _wrap_width(lines: list[Line]) -> int | None:
    """The column at which the document was wrapped, if it was."""
    lengths = sorted(len(line.text) for line in lines)
    # One long URL must not hide the wrapping.
    if not lengths or (typical := lengths[int(0.9 * len(lengths))]) > _WIDEST_WRAP:
        return None
    width = max(length for length in lengths if length <= 1.25 * typical)
    if sum(len(line.text) > width and line.text.count(" ") > 8 for line in lines) > len(lines) / 50:
        return None
    full = [(a.text, b.text) for a, b in pairwise(lines) if _reach(a.text, b.text) > 0.85 * width]
    broken = sum(_breaks_mid_sentence(a, b) or (width >= 55 and not is_finished(a)) for a, b in full)
    return width if broken and broken >= len(full) / 3 else None


def _is_proportional(lines: list[Line], width: int) -> bool:
    """In proportional type, as from a PDF, many full lines have fewer characters than would have fitted."""
    broken = [_reach(a.text, b.text) for a, b in pairwise(lines) if _breaks_mid_sentence(a.text, b.text)]
    return sum(reach <= width for reach in broken) > len(broken) / 5


def _reach(line: str, following: str) -> int:
    """How long the line would have been with the next word on it."""
    return len(line) + 1 + len(following.split(None, 1)[0])


def _breaks_mid_sentence(line: str, following: str) -> bool:
    last_word = line.rsplit(None, 1)[-1]
    return not is_finished(line) and (following[0].islower() or line[-1] in ",-\xad" or last_word in STOP_WORDS)


def _continues(previous: Line, following: Line, gap: str, width: int | None, proportional: bool) -> bool:
    line, text = previous.text, following.text
    reach = _reach(line, text)
    if BULLET.match(text) and not (width and reach > width and text[0] not in "•‣◦▪·" and line[-1] not in ".:;!?"):
        return False
    if _BLANK_LINE.search(gap) and "\f" not in gap:
        return len(line) >= 30 and text[0].islower() and not is_finished(line)
    if width is None:
        return not is_finished(line) and text[0].islower()
    if _SPEAKER.match(text) and (is_finished(line) or reach <= width):
        return False
    if is_finished(line):
        return reach > width or text[0].islower() or (proportional and reach > 0.85 * width)
    return reach > 0.8 * width or _breaks_mid_sentence(line, text)
