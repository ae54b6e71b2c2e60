"""Raised and lowered text. An exponent becomes `10^6`, a footnote's mark is dropped, and neither joins a number.

Which of the two a raised digit is depends on the rest of the document, so readers bracket such text with `raised` and
`lowered`, and pass the whole document through `settle_scripts`.
"""

import re
from collections.abc import Container, Iterable, Iterator

from tomds.data.files.document import Piece

# Unicode keeps these four for a program's own use.
_UP, _UP_END, _DOWN, _DOWN_END = "\ufdd0\ufdd1\ufdd2\ufdd3"
_BRACKETS = re.compile(f"[{_UP}-{_DOWN_END}]")
_INSIDE = f"[^{_UP}-{_DOWN_END}]*"
_SCRIPT = re.compile(f"{_UP}(?P<raised>{_INSIDE}){_UP_END}|{_DOWN}(?P<lowered>{_INSIDE}){_DOWN_END}")
_FRACTION = re.compile(rf"(\d?){_UP}(\d+){_UP_END}[/⁄]{_DOWN}?(\d+){_DOWN_END}?")
_NOTE_OPENING = re.compile(rf"^[ >#-]{{0,30}}{_UP}({_INSIDE}){_UP_END}", re.M)

_MARK = r"(?:[1-9]\d{0,2}|[a-h]|[ivx]{2,4})\)?"
_NOTE_MARKS = re.compile(rf"{_MARK}(?:[,;–-] ?{_MARK})*")
_ONLY_A_NOTE = re.compile(r"[*†‡§¶]+|\[.*\]")
_SUFFIX = re.compile(r"st|nd|rd|th|TM|SM|[®™©°]")
_NUMBER = re.compile(r"(?P<currency>[$€£¥₹] ?)?(?P<digits>\d(?:[\d.,]*\d)?)$")
_YEAR_OR_GROUPED = re.compile(r"(?:1[5-9]|20)\d\d|.*,\d{3}.*")
_SQUARED_UNIT = re.compile(r"(?:(?<![^\W\d])(?:[kcdmµμn]?m|ft|yd|mi|sec|sin|cos|tan)|\d ?in|/s|met(?:re|er)s?)$")
_VARIABLE = re.compile(r"(?:(?<![^\W\d])[^\W\d]|[=+×*/−] ?[^\W\d]{2}|[=+×*/−^-] ?\w{1,3}\))$")
_LOOK_BACK = 24


def raised(text: str) -> str:
    return _UP + _nested(text) + _UP_END


def lowered(text: str) -> str:
    return _DOWN + _nested(text) + _DOWN_END


def power(text: str) -> str:
    text = text.strip()
    return f"^{text}" if re.fullmatch(r"[-+−–]?[\w.]*[-+−]?", text) else f"^({text})"


def settle_scripts(pieces: Iterable[Piece]) -> Iterator[Piece]:
    pieces = list(pieces)
    notes = {mark.strip() for _, text in pieces for mark in _NOTE_OPENING.findall(text)}
    return ((number, _settled(text, notes) if _BRACKETS.search(text) else text) for number, text in pieces)


def _nested(text: str) -> str:
    return _settled(text, ()) if _BRACKETS.search(text) else text


def _settled(text: str, notes: Container[str]) -> str:
    text = text.replace(_UP_END + _UP, "").replace(_DOWN_END + _DOWN, "")
    text = _FRACTION.sub(lambda match: f"{match[1]} {match[2]}/{match[3]}".lstrip(), text)
    settled = _BRACKETS.sub("", _SCRIPT.sub(lambda match: _script(match, notes), text))
    return settled.lstrip(" ") if text[0] == _UP else settled


def _script(match: re.Match[str], notes: Container[str]) -> str:
    before = match.string[max(match.start() - _LOOK_BACK, 0) : match.start()]
    whole, after = match["raised"] or match["lowered"] or "", match.string[match.end() : match.end() + 1]
    mark, space = whole.strip(), " " * (whole[-1:].isspace() or after.isdigit())
    is_attached = bool(before[-1:].strip())
    if match["lowered"] is not None:
        return ("_" if mark and before[-1:].isdigit() else "") + whole
    if not mark or _SUFFIX.fullmatch(mark):
        return whole
    if _is_note(before, mark, after, notes):
        return " " if is_attached and after.isalnum() else space
    return (power(mark) if is_attached or mark.isdigit() else mark) + space


def _is_note(before: str, mark: str, after: str, notes: Container[str]) -> bool:
    if _ONLY_A_NOTE.fullmatch(mark):
        return True
    if not _NOTE_MARKS.fullmatch(mark):
        return False
    if number := _NUMBER.search(before):
        if number["currency"]:
            return mark in notes or not re.fullmatch(r"\d[059]", mark)  # shops raise the cents
        is_usual_base = number["digits"] in ("2", "10")
        return not is_usual_base and (mark in notes or bool(_YEAR_OR_GROUPED.fullmatch(number["digits"])))
    if _SQUARED_UNIT.search(before) and mark in ("2", "3", "4"):
        return False
    is_isotope = before[-1:] in (" ", "(") and after.isupper()
    return mark in notes or not (is_isotope or _VARIABLE.search(before))
