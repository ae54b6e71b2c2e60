"""What a plain line looks like: a heading, a statement, a bare value or a body."""

import re

from tomds.text.blocks import Block
from tomds.text.dates import DATE
from tomds.text.facts import NEGATION
from tomds.text.sentences import is_finished
from tomds.text.words import STOP_WORDS, count_words

_VALUE = re.compile(
    rf"{DATE}|(?:[<>~≤≥-] ?)?(?:[$£€¥]|[A-Z]{{3}} )?\d[\d.,:/-]*(?: ?(?:[%€]|°?[A-Z]{{1,3}}|[a-zµ/]+)){{0,2}}"
    r"|Yes|No|None|N/A"
)
NO_HEADING = re.compile(
    r"[\"“‘'(\[-]|(?:Dear|Hi|Hello|Hey|Thanks|Thank you|Regards|(?:Best|Kind) regards)\b"
    r"|(?:B[Yy]|(?:Illustrated|Written|Posted|Edited) by) [A-Z]"
)
_OPENS_CLAUSE = re.compile(r"\b(?:how|what|when|where|which|who|why|if|that|you|before|after|while)\b", re.I)
_VERB = re.compile(
    r"^(?:I|We|It|They|He|She)\b|\b(?:is|are|was|were|has|have|had|will|must|should|can|cannot|did|does)\b|n['’]t\b"
    r"|(?<=\w )(?:[a-z]{3,}ed|rose|fell|went|took|came|got) (?=\w+ \w|\d)"
)
_KEY_AND_VALUE = re.compile(r"(?!\w+ [\dA-Z][\d.IVX]*:)[^:]+: ")  # but not "Step 2: Drain the tank"
_LONGEST_HEADING, SHORTEST_BODY = 12, 15  # words


def is_value(block: Block) -> bool:
    return block.kind == "text" and len(block.text) < 30 and _VALUE.fullmatch(block.text) is not None


def is_bare(text: str, longest: int = _LONGEST_HEADING) -> bool:
    return 0 < count_words(text) <= longest and not is_finished(text) and text[-1] not in ',;:-–—"”'


def is_heading(text: str, is_story: bool) -> bool:
    if not is_bare(text) or text[0].islower() or NO_HEADING.match(text):
        return False
    if is_story:
        return all(not word[0].islower() or word in STOP_WORDS for word in text.split())
    return not _KEY_AND_VALUE.match(text) and not is_statement(text) and any(map(str.isalnum, text))


def is_statement(text: str) -> bool:
    """A line like "The food was cold" is a note, while "When the food is cold" is a heading."""
    verb = _VERB.search(text)
    return verb is not None and not _OPENS_CLAUSE.search(text, 0, verb.start())


def is_body(block: Block) -> bool:
    if block.kind != "text":
        return block.kind in ("item", "row", "columns", "code", "label")
    is_prose = is_finished(block.text) or block.text.endswith(":") or count_words(block.text) >= SHORTEST_BODY
    return is_prose or block.is_turn or _KEY_AND_VALUE.match(block.text) is not None or is_statement(block.text)


def leads_into(block: Block, below: Block) -> bool:
    """Whether a line, like "Never put in", is for its list alone and not for the prose after that."""
    return below.kind == "item" and (is_open(block.text) or not below.line.after_blank)


def is_open(text: str) -> bool:
    return NEGATION.search(text) is not None or text.rpartition(" ")[2] in STOP_WORDS
