"""A page's characters, joined into phrases: runs of text on one baseline with no wide gap in them."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from tomds.data.files import scripts
from tomds.data.files.symbols import in_font, is_private

# Distances are in ems: multiples of the type's size.
_WIDE_GAP = 0.95
_GAP_AFTER_MARKER = 4.0
_WORD_GAP = 0.15
_SAME_LINE = 0.7
_RAISED, _LOWERED = 0.2, 0.08
_SMALLER = 0.9

_LINE_END_HYPHENS = (0x02, 0xFFFE)  # PDFium's marks for a hyphen that breaks a word
_LIST_MARKER = re.compile(r"[•◦▪■●○‣·✓☐☒☑]|\d{1,2}[.)]|\(?[a-z]\)")


class _Glyph(NamedTuple):
    text: str  # with the space before it, if there is one
    left: float
    right: float
    baseline: float
    size: float
    turn: int  # quarter turns from upright
    order: int  # in the file


@dataclass(slots=True)
class Phrase:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    turn: int
    order: int


def phrases(page: Any) -> Iterator[Phrase]:
    """In the order in which the file stores them."""
    for _, group in groupby(_runs(page), key=lambda run: _text_object(page, run[0])):
        runs = list(group)
        yield from map(_phrase, [list(chain(*runs))] if _is_justified(page, runs) else runs)


def _text_object(page: Any, glyph: _Glyph) -> int | None:
    return ctypes.cast(pdfium.FPDFText_GetTextObject(page, glyph.order), ctypes.c_void_p).value


def _is_justified(page: Any, runs: list[list[_Glyph]]) -> bool:
    """A line that was written in one go, with every space stretched alike."""
    gaps = [after[0].left - before[-1].right for before, after in pairwise(runs)]
    if not gaps or max(gaps) - min(gaps) > _WORD_GAP * runs[0][0].size or min(gaps) < 0:
        return False
    are_words = not any(glyph.text[0] == " " for run in runs for glyph in run[1:])
    return are_words and all(
        run[0].text[0] == " " and not pdfium.FPDFText_IsGenerated(page, run[0].order - 1) for run in runs[1:]
    )


def _runs(page: Any) -> Iterator[list[_Glyph]]:
    run: list[_Glyph] = []
    main: _Glyph | None = None  # the run's last glyph that is neither raised nor lowered
    for glyph in _glyphs(page):
        if main is None or not _continues(run, main, glyph):
            if run:
                yield run
            run, main = [], glyph
        elif glyph.size > main.size or (glyph.size > _SMALLER * main.size and _is_level(glyph, main)):
            main = glyph
        run.append(glyph)
    if run:
        yield run


def _is_level(glyph: _Glyph, main: _Glyph) -> bool:
    return abs(glyph.baseline - main.baseline) < _RAISED * main.size


def _continues(run: list[_Glyph], main: _Glyph, glyph: _Glyph) -> bool:
    em = max(main.size, glyph.size)
    gap = (glyph.left - run[-1].right) / em
    if glyph.turn != main.turn or abs(glyph.baseline - main.baseline) > _SAME_LINE * em or gap < -2:
        return False
    return gap < _WIDE_GAP or (
        gap < _GAP_AFTER_MARKER and len(run) < 4 and bool(_LIST_MARKER.fullmatch("".join(g.text for g in run).strip()))
    )


def _phrase(run: list[_Glyph]) -> Phrase:
    size = sorted(glyph.size for glyph in run)[len(run) * 3 // 4]
    baselines = sorted(glyph.baseline for glyph in run if glyph.size >= size)
    baseline = baselines[(len(baselines) - 1) // 2]

    def level(glyph: _Glyph) -> int:
        rise = (glyph.baseline - baseline) / size
        return (rise > _RAISED) - (rise < -_LOWERED and glyph.size < _SMALLER * size)

    parts, right = [], run[0].left
    for position, group in groupby(run, key=level):
        glyphs = list(group)
        text = "".join(glyph.text for glyph in glyphs).lstrip()
        parts.append(" " * (glyphs[0].left - right > _WORD_GAP * size))
        parts.append(scripts.raised(text) if position > 0 else scripts.lowered(text) if position < 0 else text)
        right = glyphs[-1].right
    text = "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # PDFium counts in UTF-16
    return Phrase(text, run[0].left, max(right, run[0].right), baseline, size, run[0].turn, run[0].order)


def _glyphs(page: Any) -> Iterator[_Glyph]:
    box, matrix, x, y = pdfium.FS_RECTF(), pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    handle, space, edges, baseline, size, turn = page.raw, "", (0.0, 0.0), 0.0, 1.0, 0
    for index in range(page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        character = "-" if code in _LINE_END_HYPHENS else chr(min(code, 0x10FFFF))
        if character.isspace() or character < " ":
            space = " "
            continue
        pdfium.FPDFText_GetLooseCharBox(handle, index, box)
        if turn or edges != (box.bottom, box.top):  # these calls are slow, and neighbours mostly share the answers
            edges = (box.bottom, box.top)
            pdfium.FPDFText_GetMatrix(handle, index, matrix)
            pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
            turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
            size = max(abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d), 1)
            baseline = (y.value, -x.value, -y.value, x.value)[turn]
        left, right = (box.bottom, box.top) if turn % 2 else (box.left, box.right)
        if is_private(character):
            character = in_font(character, _font_name(handle, index))
        yield _Glyph(space + character, *((left, right) if turn < 2 else (-right, -left)), baseline, size, turn, index)
        space = ""


def _font_name(handle: Any, index: int) -> str:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    return name.value.decode(errors="replace")
