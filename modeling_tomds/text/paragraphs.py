"""Raw documents to clean paragraphs and sentences that keep their offsets."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tomds.text.context import Context
from tomds.text.documents import Document, check_documents
from tomds.text.furniture import is_error_page, is_notice
from tomds.text.lines import BULLET, Line, paragraph_lines
from tomds.text.sentences import Span, is_finished, sentence_spans
from tomds.text.words import WORD, words

_LONGEST_SENTENCE = 100  # words; text without full stops is cut into pieces of this size
_TOKEN = re.compile(r"\S{1,200}")
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
# Left over from a web page. A lone tag stays: the text may be about it.
_FORMATTED = re.compile(r"<(strong|em|b|i|span|a)(?: [^<>]{1,300})?>(?P<text>[^<>]+)</\1>")
_HEADING = re.compile(r"<(h[1-6])(?: [^<>]{1,300})?>(?P<text>[^<>]+)</\1>")
_FOOTNOTE_MARK = re.compile(r"(?<=[.,;!?\"”])(?: ?\[(?:\d{1,3}|citation needed)\])+")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is the clean form of `documents[document][start:end]`."""

    document: int
    start: int
    end: int
    text: str
    context: Context = Context()
    form: Literal["prose", "item", "row", "heading"] = "prose"

    @property
    def attributed(self) -> str:
        """The text, with its speaker's name in front if it has one."""
        return f"{self.context.speaker}: {self.text}" if self.context.speaker else self.text


@dataclass(frozen=True)
class Paragraph:
    """Sentences from one paragraph of one document, in source order."""

    sentences: tuple[Sentence, ...]
    speaker: Sentence | None = None  # the label of a turn in a transcript

    @property
    def document(self) -> int:
        return self.sentences[0].document

    @property
    def start(self) -> int:
        return self.sentences[0].start

    @property
    def end(self) -> int:
        return self.sentences[-1].end

    @cached_property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


def read_paragraphs(documents: Sequence[Document | str]) -> list[Paragraph]:
    """The distinct paragraphs of all documents, in source order."""
    checked = enumerate(check_documents(documents))
    return distinct(paragraph for index, document in checked for paragraph in split_paragraphs(document, index))


def distinct(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """The first of each set of paragraphs that read the same."""
    first: dict[tuple[str, str], Paragraph] = {}
    for paragraph in paragraphs:
        first.setdefault((paragraph.speaker.text if paragraph.speaker else "", paragraph.text), paragraph)
    return list(first.values())


def split_paragraphs(source: Document, index: int = 0, lexicon: Container[str] = ()) -> list[Paragraph]:
    """One document's paragraphs. `lexicon` helps to tell "recon-/structed" from "cable-/stayed"."""
    if is_error_page(document := source.text):
        return []
    document = _HEADING.sub(_set_apart, document)
    speller = _Speller(document, lexicon)
    found = (tuple(_sentences(lines, index, speller)) for lines in paragraph_lines(document))
    return [Paragraph(sentences) for sentences in found if sentences]


def clean(text: str) -> str:
    text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    text = _FOOTNOTE_MARK.sub("", _INVISIBLE.sub("", text))
    if not text.isascii():
        text = unicodedata.normalize("NFC", _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text))
    return " ".join(text.split())


class _Speller:
    """Decides whether a hyphen at the end of a line belongs to the word."""

    def __init__(self, document: str, lexicon: Container[str]) -> None:
        self.document, self.lexicon = document, lexicon

    @cached_property
    def unbroken_words(self) -> set[str]:
        unbroken = re.sub(r"(?<!\w)\w++-\s+\w+", " ", self.document)
        return set(words(clean(unbroken)))

    def knows(self, word: str) -> bool:
        return word in self.lexicon or word in self.unbroken_words

    def keeps_hyphen(self, line: str, following: str) -> bool:
        before, after = words(clean(line[-40:])), words(clean(following[:40]))
        if not (before and after and following[0].islower() and line[-2].isalpha()):
            return True
        return not self.knows(before[-1] + after[0]) and self.knows(before[-1]) and self.knows(after[0])


def _sentences(lines: list[Line], document: int, speller: _Speller) -> Iterator[Sentence]:
    pieces, starts = [], [0]
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        pieces.append(_line_with_joint(line.text, following.text, speller) if following else line.text)
        starts.append(starts[-1] + len(pieces[-1]))
    joined = _FORMATTED.sub(_without_tags, "".join(pieces))

    def original(offset: int) -> int:
        row = bisect_right(starts, offset) - 1
        return lines[row].start + offset - starts[row]

    for start, end in sentence_spans(joined):
        if bullet := BULLET.match(joined, start, end):
            start = bullet.end()
        for first, last in _bounded(joined, start, end):
            text = clean(joined[first:last])
            if WORD.search(text) and not is_notice(text):
                yield Sentence(document, original(first), original(last - 1) + 1, text)


def _set_apart(match: re.Match[str]) -> str:
    """Line ends take the tags' places, so that offsets hold."""
    return "\n" * (match.start("text") - match.start()) + match["text"] + "\n" * (match.end() - match.end("text"))


def _without_tags(match: re.Match[str]) -> str:
    """Characters that `clean` removes take the tags' places, so that offsets hold."""
    gap = " " if is_finished(match["text"]) else "\u200b"
    return "\u200b" * (match.start("text") - match.start()) + match["text"] + gap * (match.end() - match.end("text"))


def _line_with_joint(line: str, following: str, speller: _Speller) -> str:
    if line.endswith("\xad"):
        return line
    if line.endswith(("-", "\u2010")) and line[-2:-1].strip():
        return line if speller.keeps_hyphen(line, following) else line[:-1]
    return line + " "


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    if end - start <= 2 * _LONGEST_SENTENCE:
        yield start, end
        return
    size = count = 0
    for token in _TOKEN.finditer(text, start, end):
        if not count:
            start = token.start()
        size, count = size + len(token[0]), count + 1
        if count == _LONGEST_SENTENCE or size > 8 * _LONGEST_SENTENCE:
            yield start, token.end()
            size = count = 0
    if count:
        yield start, end
