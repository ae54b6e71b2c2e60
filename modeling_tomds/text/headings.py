"""Which plain lines are titles, headings, questions and labels."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tomds.text.blocks import Block
from tomds.text.dates import parse_date, title_date
from tomds.text.line_shapes import (
    NO_HEADING,
    SHORTEST_BODY,
    is_bare,
    is_body,
    is_heading,
    is_open,
    is_statement,
    is_value,
    leads_into,
)
from tomds.text.markup import joined
from tomds.text.sentences import is_finished, split_sentences
from tomds.text.words import STOP_WORDS, count_words, words

PLAIN, QUESTION = 7, 8  # levels below Markdown's six
_QUESTION_LABEL = re.compile(r"(?:Q(?:uestion)? ?\d{0,3}[:.)]) +")
_ANSWER_LABEL = re.compile(r"(?:A(?:nswer)? ?\d{0,3}[:.)])(?: +|$)")
_ANSWER_IN_LINE = re.compile(r"(?<=\? )A(?:nswer)?: +")
_LONGEST_TITLE, _LONGEST_QUESTION, _LONGEST_LABEL = 35, 40, 4  # words
_MOST_STACKED = 2
_DIALOGUE_SHARE = 0.15


def mark_headings(blocks: Sequence[Block]) -> None:
    _mark_labelled_questions(blocks)
    content = [block for block in blocks if block.kind not in ("field", "title")]
    is_story = sum(block.text[:1] in ('"', "“") for block in content) > max(2, _DIALOGUE_SHARE * len(content))
    stacked = 0
    for row in reversed(range(len(content) - 1)):  # a heading is known by what is below it
        block, below = content[row], content[row + 1]
        stacked = stacked + 1 if below.level == PLAIN else 0
        if block.quote_depth == below.quote_depth and not block.is_turn and block.kind in ("text", "item"):
            _mark(block, content[row - 1] if row else None, below, is_story, stacked < _MOST_STACKED)
    if not is_story:
        _mark_colon_headings(content)
        _mark_run_labels(content)
    for block in content:
        if block.kind == "heading" and block.text.endswith("?"):
            block.kind = "question"
    if len(content) > 1 and not any(block.kind == "title" for block in blocks):
        _mark_title(content)
    elif len(blocks) == 1 and blocks[0].kind in ("heading", "question"):
        blocks[0].kind = "text"


def _mark_labelled_questions(blocks: Sequence[Block]) -> None:
    asked = False
    for block in blocks:
        if block.kind not in ("text", "heading"):
            continue
        if (label := _QUESTION_LABEL.match(block.text)) and (label[0].rstrip()[-1] == ":" or "?" in block.text):
            block.body, asked = block.body.cut(label.end()), True
            if answer := _ANSWER_IN_LINE.search(block.text):
                block.body = joined([block.body.cut(0, answer.start()), block.body.cut(answer.end())])
            elif count_words(block.text) <= _LONGEST_QUESTION and "? " not in block.text:
                block.kind, block.level = "question", block.level or QUESTION
        elif asked and (label := _ANSWER_LABEL.match(block.text)):
            block.body, asked = block.body.cut(label.end()), False


def _mark_colon_headings(blocks: Sequence[Block]) -> None:
    """Several lines like "Pros:" over paragraphs of prose head their sections."""
    found = [
        block
        for block, below in pairwise(blocks)
        if block.kind == below.kind == "text" and block.text.endswith(":") and not block.is_turn
        if count_words(block.text) <= _LONGEST_LABEL
        and STOP_WORDS.isdisjoint(words(block.text))
        and block.text[0].isupper()
        if is_finished(below.text) and count_words(below.text) >= SHORTEST_BODY
    ]
    for block in found if len(found) > 1 else ():
        block.kind, block.level = "heading", PLAIN


def _mark_run_labels(blocks: Sequence[Block]) -> None:
    """The first of a run of bare lines labels the rest, if it is open ("Do not bring") or there are several runs."""
    found = [
        run[0]
        for run in zip(blocks, blocks[1:], blocks[2:], strict=False)
        if (run[0].line.after_blank or run[0] is blocks[0]) and not (run[1].line.after_blank or run[2].line.after_blank)
        if all(each.kind == "text" and not each.is_turn and is_bare(each.text) and ":" not in each.text for each in run)
        if count_words(run[0].text) <= _LONGEST_LABEL
    ]
    for block in found:
        if len(found) > 1 or is_open(block.text):
            block.kind = "label"


def _mark(block: Block, above: Block | None, below: Block, is_story: bool, may_stack: bool) -> None:
    text = block.text
    if not text or len(text) > 300 or (above and above.text.endswith(":") and above.kind == "text"):
        return
    if block.kind == "item":  # "3. Fees" between paragraphs is a numbered heading
        is_listed = below.kind == "item" or below.line.indent > block.line.indent or (above and above.kind == "item")
        if not block.marker[0].isdigit() or (is_listed and not text.endswith("?")) or below.kind == "item":
            return
    if text.endswith("?"):
        is_answered = below.kind in ("text", "item", "columns", "code") and not below.is_turn
        if is_answered and not is_story and not NO_HEADING.match(text) and len(split_sentences(text)) == 1:
            block.kind, block.level = "question", QUESTION
    elif is_value(below) and not below.level and not is_value(block) and is_bare(text):
        block.kind = "label"
    elif is_heading(text, is_story) and not _is_note(block, above, below) and not _is_figure(block, above):
        is_stacked = may_stack and below.kind in ("heading", "question") and below.line.after_blank
        if is_stacked or is_body(below):
            block.kind, block.level = "heading", PLAIN


def _is_figure(block: Block, above: Block | None) -> bool:
    """A date can head a section, unless it is the value of the line above."""
    is_labelled = above is not None and not block.line.after_blank and is_bare(above.text)
    return is_value(block) and (is_labelled or not parse_date(block.text))


def _is_note(block: Block, above: Block | None, below: Block) -> bool:
    """The last of a run of short lines does not head the prose that follows."""
    in_run = above and above.kind == "text" and not block.line.after_blank and is_bare(above.text)
    return bool(in_run and below.line.after_blank)


def _mark_title(blocks: Sequence[Block]) -> None:
    first, second, text = blocks[0], blocks[1], blocks[0].text
    if first.kind == "heading" and first.level < PLAIN:
        is_title = all(block.level > first.level for block in blocks[1:] if block.level) and first.level <= 2
        is_title &= not first.line.text.startswith("##")
    elif first.kind == "heading":
        is_title = not leads_into(first, second) and not _has_peers(blocks)
    elif first.kind == "text" and not first.is_turn and not first.speaker and is_bare(text, _LONGEST_TITLE):
        has_gap = second.line.after_blank or (is_finished(second.text) and not _has_gaps(blocks))
        is_set_apart = has_gap and not NO_HEADING.match(text) and not leads_into(first, second)
        is_long = sum(count_words(block.text) for block in blocks[1:4]) >= 3 * count_words(text)
        is_title = is_set_apart and any(map(is_body, blocks[1:4])) and (is_long or not is_statement(text))
    else:
        is_title = False
    if is_title:
        first.kind, first.level = "title", 0


def _has_gaps(blocks: Sequence[Block]) -> bool:
    """Without blank lines, a document has one paragraph a line."""
    return any(block.line.after_blank for block in blocks[1:])


def _has_peers(blocks: Sequence[Block]) -> bool:
    """Whether the opening line is one of the headings, as "Myths" is if "Facts" follows."""
    own = words(blocks[0].text)
    later = next((words(block.text) for block in blocks[2:] if block.level == PLAIN and block.kind == "heading"), None)
    if not later or not own or blocks[1].level or title_date(blocks[0].text):
        return False
    return len(own) <= 2 or (len(own) == len(later) and (own[0] == later[0] or own[-1] == later[-1]))
