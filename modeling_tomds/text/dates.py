"""A document's date, in ISO 8601 and as exact as the document has it. An ambiguous date stays unknown."""

import re
from collections.abc import Sequence
from datetime import datetime

from dateutil import parser

from tomds.text.blocks import Block
from tomds.text.labels import is_field_name
from tomds.text.sentences import is_finished

_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?)\b\.?"
)
_DAY = r"(?:\d\d?[-–])?\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:1[5-9]|2[01])\d\d"
DATE = (
    rf"\b(?:{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}|\d\d?-{_MONTH}-{_YEAR}"
    rf"|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH}(?: {_DAY})?),? {_YEAR})(?!\d)"
)
_DATE = re.compile(DATE)
_RANGE_START = re.compile(r"(?<![\w/.-])\d\d?[-–](?=\d\d?(?:st|nd|rd|th)?[ ,])")
_YEAR_OR_MONTH = re.compile(rf"{_YEAR}(?:-(?:0[1-9]|1[0-2]))?")
_EDITION = re.compile(rf"(?:, |\(|\b(?i:revised|updated|adopted|edition) )({_YEAR})\)?$|\b({_YEAR}) (?i:edition)\b")
_WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = r"(?:(?:T|,? (?:at |[-–|] )?)\d\d?[:.]\d\d[\w:.+ -]{0,20})?"
_DATE_LINE = re.compile(
    r"(?:By [^\d]{3,60}?[,|·•–—-] )?\(?"
    r"(?i:(?P<revised>(?:(?:page )?last )?(?:updated?|modified|revised|reviewed|edited))"
    r"|(?P<dated>(?:first )?published|posted|dated?|issued|created|written|released|effective(?: date| from)?|as of))?"
    rf"(?: on)?:? ?{_WEEKDAY}(?P<date>{DATE}|(?<=[: ]){_YEAR}){_TIME}(?:,? by [^\d]{{3,60}})?\)?\.?"
)
_DATELINE = re.compile(
    rf"(?:(?P<place>[A-Z][\w.'’-]*(?:,? [A-Z][\w.'’-]*){{0,4}}?)(?:, | (?=\()))?\(?{_WEEKDAY}"
    rf"(?P<date>{DATE}|{_MONTH} \d\d?|\d\d? {_MONTH})?\)? ?"
    r"(?P<agency>\((?:Reuters|AP|AFP|UPI|CNN|Bloomberg|[A-Z ]+WIRE)\)|/PRNewswire/)? ?(?:[—–]|--?(?= )) ?(?=[A-Z\"“])"
)
_OPENING_BLOCKS = 6
_LONGEST_LINE = 150


def parse_date(value: str) -> str:
    """The date in a field that is meant to hold one, or ""."""
    return value.strip() if _YEAR_OR_MONTH.fullmatch(value.strip()) else _only_date(value)


def title_date(title: str) -> str:
    edition = None if _DATE.search(title) else _EDITION.search(title)
    return (edition[1] or edition[2]) if edition else _only_date(title)


def take_date(blocks: Sequence[Block]) -> str:
    """The date that a date line or a dateline gives. The line becomes a field; the dateline leaves its block."""
    texts = [block for block in blocks if block.kind in ("text", "heading") and not block.quote_depth]
    lines = {row: found for row, block in enumerate(texts) if (found := _date_line(block))}
    revised = [row for row, found in lines.items() if found["revised"]]
    dated = [row for row, found in lines.items() if found["dated"] and row < _OPENING_BLOCKS]
    # Several bare dates are a diary's headings. One below a label, or below prose, is a value.
    bare = [row for row in lines if len(lines) == 1 and row < _OPENING_BLOCKS and _heads_the_text(texts, row)]
    dateline = _cut_dateline([block for block in texts if block.kind == "text"])
    for rows in (revised, dated, bare):
        if len(dates := {parse_date(lines[row]["date"]) for row in rows}) == 1:
            for row in {*rows, *dated} if len(texts) > 1 else ():
                texts[row].kind = "field"
            return dates.pop()
    return dateline


def _date_line(block: Block) -> re.Match[str] | None:
    return _DATE_LINE.fullmatch(block.text) if len(block.text) <= _LONGEST_LINE else None


def _heads_the_text(blocks: Sequence[Block], row: int) -> bool:
    above = [block.text for block in blocks[:row]]
    is_value = bool(above) and (above[-1].endswith(":") or is_field_name(above[-1].rpartition(" ")[2]))
    return not any(map(is_finished, above)) and not (is_value and row > 1)


def _cut_dateline(blocks: Sequence[Block]) -> str:
    matches = ((block, _DATELINE.match(block.text)) for block in blocks[: 2 * _OPENING_BLOCKS])
    found = [(block, match) for block, match in matches if match and (match["date"] or match["agency"])]
    if len(found) != 1:  # several are a timeline
        return ""
    block, match = found[0]
    date = _only_date(match["date"] or "")
    opening = next((each for each in blocks if is_finished(each.text)), block)
    if block is not opening or is_field_name(match["place"] or "") or not (date or match["place"]):
        return ""
    block.body = block.body.cut(match.end())
    return date


def _only_date(text: str) -> str:
    dates = {_iso(written) for written in _DATE.findall(text[:1000])}
    return dates.pop() if len(dates) == 1 else ""


def _iso(written: str) -> str:
    written = _RANGE_START.sub("", written)
    try:
        # What changes with the defaults is not in the text.
        one = parser.parse(written, default=datetime(2000, 1, 1))
        other = parser.parse(written, default=datetime(2000, 1, 2), dayfirst=not written[:4].isdigit())
    except ValueError:
        return ""
    if one == other:
        return f"{one:%Y-%m-%d}"
    return f"{one:%Y-%m}" if one.month == other.month else ""
