"""What introduces each item, row, value and code block."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tomds.text.blocks import Block
from tomds.text.facts import NEGATION
from tomds.text.headings import PLAIN
from tomds.text.line_shapes import is_value
from tomds.text.pieces import Piece
from tomds.text.sentences import is_finished
from tomds.text.words import count_words

_POINTS_AHEAD = re.compile(r"\b(?:following|follows?|below|these|here (?:is|are))\b", re.I)
_RUNS_ON = re.compile(r"(?:[,;]|\b(?:and|or))$")
_ROMAN = re.compile(r"[ivx]+")
_LONGEST_ENTRY = 20  # words
_DEEPEST = 6


class _Parent(NamedTuple):
    indent: int
    style: str
    block: Block


def join_code(blocks: Sequence[Block]) -> None:
    """Move each code block into the sentence before it. What is left of a long one has that sentence as lead-in."""
    for above, block in pairwise(blocks):
        if block.kind == "code" and above.kind in ("text", "item") and above.pieces:
            sentence, code = above.pieces[-1], block.pieces.pop(0)
            above.pieces[-1] = Piece(sentence.start, code.end, f"{sentence.text} {code.text}")
            block.lead_in = sentence.text


def mark_lead_ins(blocks: Sequence[Block]) -> None:
    lead_in, parents = "", list[_Parent]()
    for row, block in enumerate(blocks):
        above = blocks[row - 1] if row and blocks[row - 1].quote_depth == block.quote_depth else None
        if block.kind == "item" and block.marker:
            if not parents:
                lead_in = _lead_in(above)
            _leave_parents(parents, block)
            block.lead_in = _chain(lead_in, parents)
            parents.append(_Parent(block.line.indent, _style(block, parents), block))
        elif block.kind in ("row", "columns"):
            in_table = above is not None and above.line is block.line
            block.lead_in, parents = above.lead_in if above and in_table else _lead_in(above), []
        elif parents and block.kind in ("text", "code") and block.line.indent > parents[0].indent:
            block.lead_in = _chain(lead_in, [parent for parent in parents if parent.indent < block.line.indent])
        else:
            parents = []
            if block.kind == "label" or (block.kind in ("text", "item") and block.pieces[-1].text.endswith(":")):
                _mark_entries(blocks, row)


def _lead_in(above: Block | None) -> str:
    if above is None or above.kind not in ("text", "heading", "label") or 0 < above.level < PLAIN:
        return ""
    last = above.pieces[-1].text
    if not is_finished(last):
        above.introduces = count_words(last) <= _LONGEST_ENTRY and not last.endswith("`")
        # "Do not" under "If you are pregnant:" needs both.
        return f"{_with_colon(above.lead_in)} {last}" if above.lead_in else last
    pointing = [piece.text for piece in above.pieces[-3:] if _POINTS_AHEAD.search(piece.text)]
    return pointing[-1] if pointing else last if len(above.pieces) == 1 or NEGATION.search(last) else ""


def _style(item: Block, parents: Sequence[_Parent]) -> str:
    name = item.marker.strip("().")
    if not name.isalpha():
        return "number" if name.isdigit() else name
    follows_letter = len(name) == 1 and any(each.block.marker.strip("().") == chr(ord(name) - 1) for each in parents)
    return "roman" if _ROMAN.fullmatch(name) and not follows_letter else "letter"


def _leave_parents(parents: list[_Parent], item: Block) -> None:
    """An item is nested by its indent, or by a new style of marker: "(a)" under "1."."""
    style, indent = _style(item, parents), item.line.indent
    while parents and (len(parents) > _DEEPEST or parents[-1].indent > indent + 1):
        parents.pop()
    level = [place for place, parent in enumerate(parents) if parent.indent >= indent - 1]
    if same := [place for place in level if parents[place].style == style]:
        del parents[same[0] :]
    elif level and style not in ("letter", "roman", "◦", "○") and not parents[-1].block.text.endswith(":"):
        is_under_number = parents[-1].style == "number" and not item.line.after_blank
        del parents[len(parents) if is_under_number else level[0] :]


def _chain(lead_in: str, parents: Sequence[_Parent]) -> str:
    parts = [lead_in] if lead_in else []
    for parent in parents:
        pieces = parent.block.pieces
        parent.block.introduces = pieces[-1].text.endswith(":")
        parts.append(pieces[-1 if parent.block.introduces else 0].text)
    return " ".join([*map(_with_colon, parts[:-1]), *parts[-1:]])


def _with_colon(text: str) -> str:
    return text if is_finished(text) or text.endswith(":") else f"{text}:"


def _mark_entries(blocks: Sequence[Block], row: int) -> None:
    """Give a colon's or a label's words to the unmarked lines below it, for as long as they look alike."""
    label, entries = blocks[row], list[Block]()
    for block in map(blocks.__getitem__, range(row + 1, len(blocks))):
        is_own = block.kind == "text" and (block.speaker, block.quote_depth) == (label.speaker, label.quote_depth)
        if not is_own or (entries and not _is_next_entry(block, entries)):
            break
        entries.append(block)
        if block.text.endswith(":") or (label.kind == "label" and is_value(entries[0])):
            break
    for block in entries:
        block.lead_in = label.pieces[-1].text
        label.introduces = count_words(block.lead_in) <= _LONGEST_ENTRY
        if _is_short(block) and not block.text.endswith(":"):
            block.kind = "item"


def _is_short(block: Block) -> bool:
    return len(block.pieces) == 1 and count_words(block.text) <= _LONGEST_ENTRY


def _is_next_entry(block: Block, entries: Sequence[Block]) -> bool:
    first, last = entries[0], entries[-1]
    if block.text.endswith(":") or not _is_short(block) or not _is_short(last):
        return False
    if block.line.after_blank and not (first if len(entries) == 1 else last).line.after_blank:
        return False
    return is_finished(block.text) == is_finished(last.text) or _RUNS_ON.search(last.text[-5:]) is not None
