"""Plain text, and the way back from an offset to a place in its file."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from tomds.text.documents import Document

Unit = Literal["line", "page", "paragraph", "row"]
Piece = tuple[int, str]  # the number of a line, page, paragraph or row, and text from it

BLANK_LINE = "\n\n"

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

    @classmethod
    def join(cls, file: str, unit: Unit, pieces: Iterable[Piece], title: str = "", date: str = "") -> Self:
        texts, starts, numbers = [], array("q", [0]), array("q")
        for number, text in pieces:
            texts.append(_COLOUR_CODE.sub("", text))
            numbers.append(number)
            starts.append(starts[-1] + len(texts[-1]))
        return cls(file, "".join(texts), unit, starts[:-1], numbers, title, date)

    def record(self) -> Document:
        return Document(self.text, title=self.title, date=self.date)

    def location(self, offset: int) -> dict[str, int | str]:
        """For JSON, such as `{"page": 3}`."""
        return {self.unit: self.number_at(offset)}

    def number_at(self, offset: int) -> int:
        return self.numbers[bisect_right(self.starts, offset) - 1]

    def place(self, start: int, end: int) -> str:
        """Such as "report.pdf, page 3" or "notes.txt, lines 4-5"."""
        first, last = self.number_at(start), self.number_at(end - 1)
        return f"{self.file}, {self.unit}" + (f"s {first}-{last}" if last > first else f" {first}")


def table_row(cells: Iterable[str]) -> str:
    """A row as one line of text, so that a figure stays with its label. Cells that hold sentences just run on."""
    texts = [text for cell in cells if (text := " ".join(cell.split()))]
    return " ".join([text if text[-1] in ".!?:;" else f"{text};" for text in texts[:-1]] + texts[-1:])
