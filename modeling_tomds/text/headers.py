"""Front matter and mail: who wrote each block, when, and how deeply it is quoted."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tomds.text.blocks import Block
from tomds.text.dates import parse_date
from tomds.text.markup import clean

_FIELD = re.compile(r"([\w-]+):\s*[\"']?")
_ADDRESS = re.compile(r" ?[<\[](?:mailto:)?[^\s<>\[\]@]+@[^\s<>\[\]]+[>\]]")
_WROTE = re.compile(r"(?:On (?P<when>.*(?:\d|[AaPp][Mm]|,|day)),? )?(?P<name>[^,]{1,60}) (?:wrote|writes):")
_MATTER_DATES = ("updated", "lastmod", "last_modified", "modified", "date", "published")
_LONGEST_LINE = 300


class _Mail(NamedTuple):
    sender: str = ""
    date: str | None = ""


def take_front_matter(blocks: Sequence[Block]) -> str:
    """Its date. Its title becomes a title block."""
    matter = [block for block in blocks if block.kind == "matter"]
    for block in matter:
        block.kind = "field"
    fields = _fields(matter)
    _entitle(fields.get("title"))
    return next((parse_date(_value(fields[name])) for name in _MATTER_DATES if name in fields), "")


def mark_mail(blocks: Sequence[Block], known_date: str) -> None:
    """`known_date` is the caller's, which beats that of the first header."""
    mails = {0: _Mail(date=None)}  # by depth
    below = 0  # how many "Original Message" lines are above
    is_mail, at_start = False, True
    runs = [(is_header, list(run)) for is_header, run in groupby(blocks, lambda block: block.kind == "field")]
    for is_header, run in runs:
        if is_header:
            fields = _fields(run)
            is_cut = any(not _FIELD.match(block.text) for block in run)
            if is_cut or _is_mail_header(fields):
                below += is_cut or ("sent" in fields and not at_start)
                depth = below + run[-1].line.depth
                date = parse_date(_value(fields.get("date") or fields.get("sent")))
                is_own = at_start and not depth and (known_date or not date)
                mails[depth] = _Mail(_name(_value(fields.get("from"))), None if is_own else date)
                _entitle(None if depth else fields.get("subject"))
                is_mail = True
            else:
                for block in run:
                    block.kind = "text"
        for block, following in zip(run, [*run[1:], None], strict=True):
            block.quote_depth = below + block.line.depth
            block.speaker, block.date = mails.get(block.quote_depth, _Mail())
            if following and (wrote := _attribution(block)):
                is_marked = following.line.depth > block.line.depth
                if is_marked or (is_mail and wrote["when"]):
                    below += not is_marked
                    mails[block.quote_depth + 1] = _Mail(_name(wrote["name"]), parse_date(wrote["when"] or ""))
                    block.kind, is_mail = "field", True
        at_start = False
    if not is_mail and any(block.kind == "heading" for block in blocks):  # Markdown's quotations are not older
        for block in blocks:
            block.quote_depth, block.date = 0, None


def _is_mail_header(fields: dict[str, Block]) -> bool:
    """A journey also has "From", "To" and "Date"."""
    is_dated = "sent" in fields or ("date" in fields and "to" not in fields)
    return "subject" in fields or ("from" in fields and (is_dated or "@" in fields["from"].text))


def _attribution(block: Block) -> re.Match[str] | None:
    is_short = block.kind == "text" and block.text.endswith(":") and len(block.text) <= _LONGEST_LINE
    return _WROTE.fullmatch(_ADDRESS.sub("", block.text)) if is_short else None


def _fields(blocks: Sequence[Block]) -> dict[str, Block]:
    return {match[1].lower(): block for block in blocks if (match := _FIELD.match(block.text))}


def _value(block: Block | None) -> str:
    return block.text.partition(":")[2].strip()[:_LONGEST_LINE] if block else ""


def _name(sender: str) -> str:
    return clean(_ADDRESS.sub("", sender) or sender).strip("\"'<> ")


def _entitle(block: Block | None) -> None:
    if block and len(block.text) <= _LONGEST_LINE and (label := _FIELD.match(block.text)):
        is_quoted = label[0][-1] in "\"'" and block.text.endswith(label[0][-1])
        start = label.end() - (label[0][-1] in "\"'" and not is_quoted)
        block.kind, block.body = "title", block.body.cut(start, -1 if is_quoted else None)
