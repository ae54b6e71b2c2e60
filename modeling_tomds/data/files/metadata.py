"""Titles and dates from a file's properties, where they can be trusted to be the document's own."""

import re
from collections.abc import Iterable
from datetime import datetime

from dateutil.parser import parse

from tomds.data.files.markup import one_line

LONGEST_TITLE = 300

_OPENING_LENGTH = 2000
_LONGEST_DATE = 60
_YEAR_FIRST = re.compile(r"\d{4}[-/.]?\d")
_FULL_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)|^\d{8}$")
_WORD = re.compile(r"\w+")


def shown_title(title: str, text: str) -> str:
    """A title property outlives the template or older file it came from, so the opening text must show it too."""
    words, opening = (" ".join(_WORD.findall(each.casefold())) for each in (title, text[:_OPENING_LENGTH]))
    return one_line(title) if words and len(title) <= LONGEST_TITLE and f" {words} " in f" {opening} " else ""


def plain_date(text: str) -> str:
    """ISO 8601, or empty if `text` lacks a day, month or year, or can be read in two ways as 01/02/2024 can."""
    text = text.strip()
    if len(text) > _LONGEST_DATE or not _FULL_YEAR.search(text):
        return ""
    try:
        first = parse(text, default=datetime(2000, 1, 1), ignoretz=True)
        second = parse(text, default=datetime(2004, 3, 3), ignoretz=True, dayfirst=not _YEAR_FIRST.match(text))
    except (ValueError, ArithmeticError):
        return ""
    return first.date().isoformat() if first.date() == second.date() else ""


def agreed_date(texts: Iterable[str]) -> str:
    dates = set(map(plain_date, texts)) - {""}
    return dates.pop() if len(dates) == 1 else ""
