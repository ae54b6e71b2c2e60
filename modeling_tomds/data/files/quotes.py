"""Quoted mail. Each reply repeats the thread before it, and would make one statement look like many."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from tomds.data.files.document import FileText
from tomds.data.files.markup import BLANK_LINE

_QUOTE_MARKS = re.compile(r"(?:> ?)*")
# Outlook puts a message's headers above it, and no mark on its lines.
_OLDER_MESSAGE = re.compile(r"^(?:[-_]{2,40}[\w ]{0,30}[-_]{0,40}\n\n?)?From: .*\n(?:To: .*\n)?(?:Sent|Date): ", re.M)
_INTRODUCTION = re.compile(r"(?s:.{0,300})\bwrote:\s*$|(?:[-_].*\n)?From: .*\n(?:To|Sent|Date): |[-_]{2}.*[-_]$")
_SENTENCE_END = re.compile(r"[.!?]\s")
_WORD = re.compile(r"\w+")
_DEEPEST_QUOTE = 8


class _Paragraph(NamedTuple):
    text: str
    is_quoted: bool
    words: str  # without the quote marks

    @property
    def sentences(self) -> set[int]:
        return {hash(words) for part in _SENTENCE_END.split(self.words) if (words := tuple(_WORD.findall(part)))}


def with_quote_marks(body: str) -> str:
    starts = [0, *(match.start() for match in _OLDER_MESSAGE.finditer(body))]
    return "".join(
        "> " * min(depth, _DEEPEST_QUOTE) + line if line.strip() else line
        for depth, (start, end) in enumerate(zip(starts, [*starts[1:], len(body)], strict=True))
        for line in body[start:end].splitlines(keepends=True)
    )


def without_repeated_quotes(documents: Sequence[FileText]) -> list[FileText]:
    """A quotation stays only if its message is not among `documents`, and only where it is first quoted."""
    messages = {index: list(_paragraphs(each.text)) for index, each in enumerate(documents) if each.unit == "message"}
    seen = {key for message in messages.values() for each in message if not each.is_quoted for key in each.sentences}
    texts = {index: BLANK_LINE.join(_new_paragraphs(message, seen)) + "\n" for index, message in messages.items()}
    return [replace(each, text=texts[index]) if index in texts else each for index, each in enumerate(documents)]


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    lines = ((line, _QUOTE_MARKS.sub("", line, count=1)) for line in text.split("\n"))
    for depth, run in groupby(lines, key=lambda pair: _depth(*pair)):
        if depth is not None:
            marked, bare = zip(*run, strict=True)
            yield _Paragraph("\n".join(marked), depth > 0, "\n".join(bare))


def _depth(marked: str, bare: str) -> int | None:
    return marked.count(">", 0, len(marked) - len(bare)) if bare.strip() else None


def _new_paragraphs(message: list[_Paragraph], seen: set[int]) -> Iterator[str]:
    introductions: list[str] = []  # held back until something follows them
    for paragraph, following in zip(message, [*message[1:], None], strict=True):
        if paragraph is not message[0] and _INTRODUCTION.match(paragraph.words):
            introductions = [paragraph.text]
            continue
        # A reply such as "No." means nothing without the question above it.
        is_answered = paragraph.words.rstrip().endswith("?") and following is not None and not following.is_quoted
        if not paragraph.is_quoted:
            yield paragraph.text
        elif is_answered or not paragraph.sentences <= seen:
            yield from (*introductions, paragraph.text)
            introductions = []
            seen |= paragraph.sentences
