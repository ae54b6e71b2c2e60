"""Sentences that need the one before them."""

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


def follows_on(text: str) -> bool:
    """Whether it opens with a logical link, which would claim something false after another sentence."""
    return _FOLLOWS_ON.match(text) is not None


def leans_back(text: str) -> bool:
    """Whether the sentence opens with a pronoun, which would point at the wrong thing after another sentence."""
    return _LEANS_BACK.match(text) is not None
