"""Sentences that need the one before them."""

import re

_LEANS_BACK = re.compile(
    r"(?:He|She|They|His|Her|Its|Their|These|Those|Such|Otherwise|It(?! (?:is|was) \w+ (?:that|to)\b)"
    r"|(?:Th(?:is|at)|(?:\w+ ){1,2}(?:this|these))"
    r"(?! (?:paper|article|report|study|work|document|chapter|meeting|year|month|week|morning)\b))\b"
)


def leans_back(text: str) -> bool:
    """Whether the sentence opens with a pronoun, which would point at the wrong thing after another sentence."""
    return _LEANS_BACK.match(text) is not None
