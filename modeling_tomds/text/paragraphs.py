"""Raw documents to paragraphs of clean sentences, each with its offsets and its context."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tomds.text.blocks import Block, read_blocks
from tomds.text.context import Context
from tomds.text.dates import parse_date, take_date, title_date
from tomds.text.dialogue import fluent, mark_turns
from tomds.text.documents import Document, check_documents
from tomds.text.furniture import is_error_page
from tomds.text.headers import mark_mail, take_front_matter
from tomds.text.headings import mark_headings
from tomds.text.lists import join_code, mark_lead_ins
from tomds.text.markup import clean
from tomds.text.outline import with_contexts
from tomds.text.words import WORD

Form = Literal["prose", "item", "row", "heading"]
_FORMS: dict[str, Form] = {"text": "prose", "code": "prose", "item": "item", "row": "row"}
_LONGEST_TITLE = 300  # characters


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is the clean form of `documents[document][start:end]`."""

    document: int
    start: int
    end: int
    text: str
    context: Context = Context()
    form: Form = "prose"

    @property
    def attributed(self) -> str:
        """The text, with its speaker's name in front if it has one."""
        return f"{self.context.speaker}: {self.text}" if self.context.speaker else self.text


@dataclass(frozen=True)
class Paragraph:
    """Sentences from one paragraph of one document, in source order."""

    sentences: tuple[Sentence, ...]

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
    """The first of each set of paragraphs that read the same in the same context. A mail beats its quotations."""
    first: dict[tuple[str, Context], Paragraph] = {}
    for paragraph in paragraphs:
        first.setdefault((paragraph.text, paragraph.sentences[0].context), paragraph)
    originals: dict[tuple[str, str], set[str]] = {}
    kept = set()
    for text, context in sorted(first, key=lambda key: key[1].quote_depth):
        speakers = originals.setdefault((text, context.lead_in + context.question), set())
        if not (context.quote_depth and speakers and (not context.speaker or context.speaker in speakers)):
            speakers.add(context.speaker)
            kept.add((text, context))
    return [paragraph for key, paragraph in first.items() if key in kept]


def split_paragraphs(source: Document, index: int = 0, lexicon: Container[str] = ()) -> list[Paragraph]:
    """One document's paragraphs. `lexicon` helps to tell "recon-/structed" from "cable-/stayed"."""
    if is_error_page(source.text):
        return []
    blocks = read_blocks(source.text, lexicon)
    given_date = parse_date(source.date)
    mark_mail(blocks, given_date)
    matter_date, written_date = take_front_matter(blocks), take_date(blocks)
    mark_turns(blocks)
    mark_headings(blocks)
    blocks = _with_sentences(blocks)
    mark_lead_ins(blocks)
    title = clean(source.title)[:_LONGEST_TITLE]
    own_title = next((block.text for block in blocks if block.kind == "title" and not block.speaker), "")
    date = given_date or matter_date or written_date or title_date(own_title) or title_date(title)
    return [
        Paragraph(
            tuple(
                Sentence(index, *piece, context, _form(block, is_last=piece is block.pieces[-1]))
                for piece, context in zip(block.pieces, contexts, strict=True)
            )
        )
        for block, contexts in with_contexts(blocks, title, date)
    ]


def _with_sentences(blocks: list[Block]) -> list[Block]:
    for block in blocks:
        block.split()
        if block.is_turn and block.kind != "code":
            spoken = (piece._replace(text=fluent(piece.text)) for piece in block.pieces)
            block.pieces = [piece for piece in spoken if WORD.search(piece.text)]
    join_code(blocks)
    return [block for block in blocks if block.pieces]


def _form(block: Block, is_last: bool) -> Form:
    return "heading" if is_last and block.introduces else _FORMS.get(block.kind, "heading")
