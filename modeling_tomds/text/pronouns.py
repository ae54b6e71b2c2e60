"""Sentences that need the one before them, or their writer's name."""

import re

_LEANS_BACK = re.compile(
    r"(?:He|She|They|His|Her|Its|Their|These|Those|Such|It(?! (?:is|was) \w+ (?:that|to)\b)"
    r"|(?:Th(?:is|at)|(?:\w+ ){1,2}(?:this|these))"
    r"(?! (?:paper|article|report|study|work|document|chapter|meeting|year|month|week|morning)\b))\b"
)
_FOLLOWS_ON = re.compile(
    r"(?:For (?:example|instance)|As (?:such|a result)|In (?:other words|contrast|that case)|Therefore|Thus|Hence"
    r"|Consequently|Instead|Otherwise|If (?:so|not),|However,|But)(?!\w)"
)
_FIRST_PERSON = re.compile(r"(?:^|\b[a-z]+,? )I\b(?![./-])|\b(?:[Mm]y|me|myself)\b")


def is_personal(text: str) -> bool:
    """Whether it says "I", outside any quotation of its own."""
    return _FIRST_PERSON.search(text) is not None and not {'"', "“", "”"}.intersection(text)


def follows_on(text: str) -> bool:
    """Whether it opens with a logical link, which would claim something false after another sentence."""
    return _FOLLOWS_ON.match(text) is not None


def leans_back(text: str) -> bool:
    """Whether the sentence opens with a pronoun, which would point at the wrong thing after another sentence."""
    return _LEANS_BACK.match(text) is not None
