"""A file's text, and the way back from an offset to a place in the file."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from tomds.errors import TomdsError
from tomds.limits import MAX_CHARACTERS
from tomds.text.documents import Document

Unit = Literal["line", "page", "paragraph", "row", "slide", "message", "time"]
Piece = tuple[int, str]  # the number of a unit (for a time, in seconds), and text from it

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")  # left in text that was saved from a terminal


@dataclass(frozen=True)
class FileText:
    """The text from `starts[i]` on lies in the file's `unit` number `numbers[i]`."""

    file: str
    text: str
    unit: Unit
    starts: Sequence[int]
    numbers: Sequence[int]
    title: str = ""
    date: str = ""  # ISO 8601, and empty unless the file itself says it plainly
    part: tuple[str, str] | None = None  # of the file, such as ("sheet", "Sales") or ("attachment", "plan.pdf")

    @classmethod
    def join(cls, file: str, unit: Unit, pieces: Iterable[Piece], title: str = "", date: str = "") -> Self:
        texts, starts, numbers = [], array("q", [0]), array("q")
        for number, text in pieces:
            texts.append(_COLOUR_CODE.sub("", text))
            numbers.append(number)
            starts.append(starts[-1] + len(texts[-1]))
            _check_size(starts[-1])
        return cls(file, "".join(texts), unit, starts[:-1], numbers, title, date)

    def record(self) -> Document:
        return Document(self.text, title=self.title, date=self.date)

    def number_at(self, offset: int) -> int:
        return self.numbers[bisect_right(self.starts, offset) - 1]

    def location(self, offset: int) -> dict[str, int | str]:
        """For JSON, such as `{"page": 3}`, `{"sheet": "Sales", "row": 7}` or `{"time": "1:05"}`."""
        number = self.number_at(offset)
        return {**dict([self.part] if self.part else []), self.unit: _clock(number) if self.unit == "time" else number}

    def place(self, start: int, end: int) -> str:
        """Such as "report.pdf, page 3", "notes.txt, lines 4-5" or "talk.vtt, 1:05"."""
        first, last = self.number_at(start), self.number_at(end - 1)
        where = f"{self.file}, {' '.join(self.part)}" if self.part else self.file
        if self.unit == "time":
            return f"{where}, {_clock(first)}"
        return f"{where}, {self.unit}" + (f"s {first}-{last}" if last > first else f" {first}")


def within_limit(documents: Iterable[FileText]) -> list[FileText]:
    """Stops early, as packed attachments can hold far more than their file's size."""
    kept, size = [], 0
    for document in documents:
        _check_size(size := size + len(document.text))
        kept.append(document)
    return kept


def _check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise TomdsError(f"holds more than {MAX_CHARACTERS:,} characters, the limit for a summary")


def _clock(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{seconds % 60:02}"
