"""The parts of a sentence that a summary must not get wrong."""

import re
from typing import NamedTuple

from tomds.text.words import content_words

_NUMBER = re.compile(
    r"\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh"
    r"|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|trillion|dozen|half)\b",
    re.I,
)
NEGATION = re.compile(
    r"\b(?:not?|never|neither|nor|none|nobody|nothing|without|cannot)\b(?!\. ?\d| only)|n['’]t\b", re.I
)
_TERM = re.compile(r"\d+(?:[.,:/]\d+)*|\w+|(?<!\w)[-−](?=\d)|[%$£€¥<>≤≥=+^?]")
# Other stop words carry facts: before and after, may and must, he and she.
_IDLE_WORDS = frozenset({"a", "an", "the", "also", "however", "moreover", "furthermore"})


class Facts(NamedTuple):
    words: frozenset[str]
    numbers: frozenset[str]
    negated: bool
    wording: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> "Facts":
        numbers = (number.lower().replace(",", "") for number in _NUMBER.findall(text))
        terms = enumerate(_TERM.findall(text))
        # A capital "A" within a sentence is a name, as in "vitamin A".
        wording = (term.lower() for place, term in terms if (term if place else term.lower()) not in _IDLE_WORDS)
        return cls(frozenset(content_words(text)), frozenset(numbers), bool(NEGATION.search(text)), tuple(wording))

    def repeats(self, earlier: "Facts") -> bool:
        """The same words and figures in the same order, whatever the case, articles and punctuation."""
        return self.wording == earlier.wording
