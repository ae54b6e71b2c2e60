"""The parts of a document that a page shows, cut wherever a mark starts or ends.

They are cut here and not in the browser, whose strings count UTF-16 units where Python's count code points.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tomds.data.files import FileText

CONTEXT_CHARACTERS = 200

_FROM_FIRST_SPACE = re.compile(r"\S*\s*")
_TO_LAST_SPACE = re.compile(r".*\S(?=\s)|", re.DOTALL)


class Mark(NamedTuple):
    start: int
    end: int
    evidence: int | None  # the number of a cited span; None for a passage that the model read


class Segment(NamedTuple):
    text: str
    evidence: list[int]
    was_read: bool


class Excerpt(NamedTuple):
    title: str
    segments: list[Segment]
    omits_before: bool
    omits_after: bool


def whole_text(document: FileText, name: str, marks: Sequence[Mark]) -> Excerpt:
    return Excerpt(name, list(_segments(document.text, 0, len(document.text), marks)), False, False)


def around_marks(document: FileText, marks: Sequence[Mark]) -> Iterator[Excerpt]:
    text = document.text
    groups: list[tuple[int, int, list[Mark]]] = []
    for mark in sorted(marks, key=lambda mark: mark.start):
        start, end = _surroundings(text, mark)
        members: list[Mark] = []
        if groups and start <= groups[-1][1]:
            start, previous_end, members = groups.pop()
            end = max(end, previous_end)
        members.append(mark)
        groups.append((start, end, members))
    for start, end, members in groups:
        segments = list(_segments(text, start, end, members))
        yield Excerpt(document.place(start, end), segments, start > 0, end < len(text))


def _surroundings(text: str, mark: Mark) -> tuple[int, int]:
    """Ends between words, since half a figure would be another figure."""
    start, end = max(0, mark.start - CONTEXT_CHARACTERS), min(len(text), mark.end + CONTEXT_CHARACTERS)
    if start > 0 and (partial_word := _FROM_FIRST_SPACE.match(text, start, mark.start)):
        start = partial_word.end()
    if end < len(text) and (whole_words := _TO_LAST_SPACE.match(text, mark.end, end)):
        end = whole_words.end()
    return start, end


def _segments(text: str, start: int, end: int, marks: Sequence[Mark]) -> Iterator[Segment]:
    cuts = sorted({start, end, *(cut for mark in marks for cut in (mark.start, mark.end))})
    for first, last in pairwise(cuts):
        covering = {mark.evidence for mark in marks if mark.start <= first < mark.end}
        evidence = sorted(number for number in covering if number is not None)
        yield Segment(text[first:last].replace("\f", "\n"), evidence, None in covering)
