"""The reading order of a page's phrases.

The file's own order is kept between the places where it jumps up the page, as it does to a new column. Between them,
text that stands side by side is either columns of prose that were stored row by row, or a table.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import median

from tomds.data.files.pdf.grid import Line, Span, StoredOrder, nearest, overlaps, table_rows
from tomds.data.files.pdf.phrases import Phrase
from tomds.data.files.tables import Row

Block = Phrase | list[Row]  # a line of text, or a table

# Distances are in ems.
_NEW_COLUMN = 10.0
_SAME_LINE = 0.65
_APART = 2.2
_END_OF_REGION = 3.5
_PROSE_LINE = 15  # letters and spaces
_MOST_COLUMNS = 60
_CLAUSE_NUMBER = re.compile(r"\(?(?:\d\d?(?:\.\d\d?)*|[a-z]|[ivx]+)[.)]?|\W")


def blocks(phrases: Iterable[Phrase]) -> Iterator[Block]:
    for flow in _flows(sorted(phrases, key=lambda phrase: phrase.turn)):
        for region in _regions(_lines(flow)):
            yield from _read(region)


def _flows(phrases: Iterable[Phrase]) -> Iterator[list[Phrase]]:
    flow: list[Phrase] = []
    for phrase in phrases:
        if flow and (phrase.turn != flow[-1].turn or phrase.baseline - flow[-1].baseline > _NEW_COLUMN * flow[-1].size):
            yield flow
            flow = []
        flow.append(phrase)
    yield flow


def _lines(flow: list[Phrase]) -> list[Line]:
    lines: list[Line] = []
    for phrase in sorted(flow, key=lambda phrase: -phrase.baseline):
        line = lines[-1] if lines else []
        is_level = line and line[0].baseline - phrase.baseline < _SAME_LINE * min(phrase.size, line[0].size)
        span = (phrase.left, phrase.right)
        if is_level and len(line) < _MOST_COLUMNS and not any(overlaps(each, span) for each in line):
            line.append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.left) for line in lines]


def _regions(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines that leave a gutter open. Any other line is a region by itself."""
    region: list[Line] = []
    gutters: list[Span] = []
    for line in lines:
        still_open = [part for gutter in gutters for part in _uncovered(gutter, line)][:_MOST_COLUMNS]
        is_near = region and region[-1][0].baseline - line[0].baseline < _END_OF_REGION * line[0].size
        fits = not _opens_table(line, region) if len(line) > 1 else len(still_open) >= len(gutters)
        if is_near and still_open and fits:
            region.append(line)
            gutters = still_open
            continue
        if region:
            yield region
        region, gutters = [line], list(_uncovered((line[0].right, line[-1].left), line))
    if region:
        yield region


def _opens_table(line: Line, region: list[Line]) -> bool:
    """It stands apart from the lines above, and most of its phrases are in line with none of theirs."""
    if len(region) < 3 or (len(region[-1]) > 1 and region[-1][0].baseline - line[0].baseline < _APART * line[0].size):
        return False
    above = [phrase for each in (region[0], *region[-5:]) for phrase in each]
    return 2 * sum(any(_are_aligned(phrase, each) for each in above) for phrase in line) < len(line)


def _are_aligned(one: Phrase, other: Phrase) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < one.size / 4


def _uncovered(gutter: Span, line: Line) -> Iterator[Span]:
    left, right = gutter
    for phrase in line:
        if min(phrase.left, right) - left > phrase.size / 2:
            yield left, min(phrase.left, right)
        left = max(left, phrase.right)
    if right - left > line[0].size / 2:
        yield left, right


def _read(region: list[Line]) -> Iterator[Block]:
    wide = [line for line in region if len(line) > 1]
    columns = _columns(wide) if len(wide) > 1 else []
    stacks: list[list[Line]] = [[] for _ in columns]
    for line in region if columns else ():
        for index, run in groupby(line, key=lambda phrase: nearest(phrase, columns)):
            stacks[index].append(list(run))
    texts = [[_joined(line).text for line in stack] for stack in stacks if stack]
    if len(texts) < 2 or (len(texts) == 2 and all(map(_CLAUSE_NUMBER.fullmatch, texts[0]))):
        yield from map(_joined, region)
        return
    order = StoredOrder(region, columns)
    if all(map(_is_prose, texts)) and not order.has_wrapped_cells:
        yield from (_joined(line) for stack in stacks for line in stack)
    else:
        rows, used = table_rows(region, order)
        yield rows
        yield from map(_joined, region[used:])


def _columns(lines: Sequence[Line]) -> list[Span]:
    """Where the commonest kind of line has its phrases, and where others add a column that it leaves empty."""
    usual = max(Counter(map(len, lines)).items(), key=lambda pair: (pair[1] * pair[0], pair[0]))[0]
    columns: list[Span] = []
    for line in sorted(lines, key=lambda line: (len(line) != usual, -len(line))):
        for phrase in line:
            met = [index for index, column in enumerate(columns) if overlaps(phrase, column)]
            if not met and len(columns) < _MOST_COLUMNS:
                columns.append((phrase.left, phrase.right))
            elif len(met) == 1:
                columns[met[0]] = (min(columns[met[0]][0], phrase.left), max(columns[met[0]][1], phrase.right))
    return sorted(columns)


def _is_prose(lines: list[str]) -> bool:
    """Lines of several words, of which many go on from the one before or end a sentence."""
    length = median(sum(character.isalpha() or character == " " for character in line) for line in lines)
    flowing = sum(not line[:2].istitle() or line.endswith((".", "?", "!")) for line in lines)
    return length >= _PROSE_LINE and 3 * flowing >= len(lines)


def _joined(line: Line) -> Phrase:
    main = max(line, key=lambda phrase: len(phrase.text))
    return replace(main, text=" ".join(phrase.text for phrase in line), left=line[0].left, right=line[-1].right)
