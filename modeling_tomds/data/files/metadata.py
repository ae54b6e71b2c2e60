"""Titles and dates from a file's properties, where they can be trusted to be the document's own."""

import re
from collections.abc import Iterable

from tomds.data.files.markup import one_line
from tomds.text.dates import parse_date

LONGEST_TITLE = 300

_OPENING_LENGTH = 2000
_WORD = re.compile(r"\w+")


def shown_title(title: str, text: str) -> str:
    """A title property outlives the template or older file it came from, so the opening text must show it too."""
    words, opening = (" ".join(_WORD.findall(each.casefold())) for each in (title, text[:_OPENING_LENGTH]))
    return one_line(title) if words and len(title) <= LONGEST_TITLE and f" {words} " in f" {opening} " else ""


def agreed_date(texts: Iterable[str]) -> str:
    dates = set(map(parse_date, texts)) - {""}
    return dates.pop() if len(dates) == 1 else ""
