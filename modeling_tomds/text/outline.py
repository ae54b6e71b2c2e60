"""The context of each sentence, from the blocks above it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from tomds.text.blocks import Block
from tomds.text.context import Context
from tomds.text.dialogue import needs_its_question
from tomds.text.headings import PLAIN
from tomds.text.line_shapes import leads_into
from tomds.text.sentences import is_balanced


class _Open(NamedTuple):
    """A heading or question whose section has not ended."""

    level: int
    text: str
    is_question: bool = False


def with_contexts(blocks: Sequence[Block], given_title: str, date: str) -> Iterator[tuple[Block, list[Context]]]:
    """Each block with one context for each of its sentences."""
    shared = cache(Context)
    title, sections = given_title, list[_Open]()
    for row, block in enumerate(blocks):
        above = blocks[row - 1] if row else None
        if above and above.quote_depth != block.quote_depth:
            sections = [section for section in sections if not section.level]
        if block.kind == "title":
            title, sections = given_title, []
        elif block.level:
            # A plain heading directly under another is its first part.
            is_stacked = above is not None and above.kind == "heading" and above.level == block.level == PLAIN
            sections = [section for section in sections if section.level < block.level + is_stacked]
        context = shared(
            title,
            date if block.date is None else block.date,
            tuple(each.text for each in sections if not each.is_question and each.text != block.lead_in),
            next((each.text for each in reversed(sections) if each.is_question), ""),
            block.lead_in,
            block.speaker,
            block.quote_depth,
        )
        yield block, list(_with_questions(block, above, context))
        if block.kind == "title" and not given_title:
            title = block.pieces[0].text
        elif block.kind in ("title", "heading", "question"):
            text = " ".join(piece.text for piece in block.pieces)
            if text != title and not (block.introduces and leads_into(block, blocks[row + 1])):
                sections.append(_Open(block.level, text, block.kind == "question"))


def _with_questions(block: Block, above: Block | None, context: Context) -> Iterator[Context]:
    """A short reply answers the question just before it. A paragraph that opens with a question answers that."""
    asked = ""
    if block.is_turn and above and above.is_turn and above.speaker != block.speaker:
        asked = next((piece.text for piece in reversed(above.pieces[-2:]) if piece.text.endswith("?")), "")
    for place, piece in enumerate(block.pieces):
        if piece.text.endswith("?"):
            yield context
            asked = piece.text if not block.is_turn and is_balanced(piece.text) else ""
            if asked and not place and not block.speaker:
                context = replace(context, question=asked)
        else:
            is_reply = asked and asked != context.question and needs_its_question(piece.text)
            yield replace(context, question=asked) if is_reply else context
            asked = ""
