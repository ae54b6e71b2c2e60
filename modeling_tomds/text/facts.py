"""The parts of a sentence that a summary must not get wrong."""

import re
from typing import NamedTuple

from tomds.text.words import STOP_WORDS, WORD, content_words, stem

_NUMBER = re.compile(
    r"\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh"
    r"|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|trillion|dozen|half)\b",
    re.I,
)
NEGATION = re.compile(
    r"\b(?:not?|never|neither|nor|none|nobody|nothing|without|cannot)\b(?!\. ?\d| only)|n['’]t\b", re.I
)
_LETTERED_NAME = re.compile(r"\b\w{3,} [A-HJ-Z]\b")  # "vitamin D", "Speaker A"
_REPEATED_SHARE = 0.85
_FEWEST_WORDS = 4  # a longer sentence can hold fewer by chance


class Facts(NamedTuple):
    words: frozenset[str]
    names: frozenset[str]  # months and weekdays too
    numbers: frozenset[str]
    negated: bool

    @classmethod
    def of(cls, text: str) -> "Facts":
        # "May" is a month and "US" a country, though both are stop words in lower case.
        capitalised = [word for word in WORD.findall(text)[1:] if word[0].isupper()]
        names = [word.lower() for word in capitalised if word.lower() not in STOP_WORDS or word in ("May", "US")]
        names += [name.lower() for name in _LETTERED_NAME.findall(text)]
        numbers = (number.lower().replace(",", "") for number in _NUMBER.findall(text))
        return cls(
            frozenset(content_words(text)), frozenset(map(stem, names)), frozenset(numbers), bool(NEGATION.search(text))
        )

    def repeats(self, earlier: "Facts") -> bool:
        """Nearly the same words, and no dissent: no new number, name or negation."""
        return (
            len(self.words & earlier.words) >= _REPEATED_SHARE * len(self.words)
            and self.numbers <= earlier.numbers
            and self.names <= earlier.words | earlier.names
            and self.negated == earlier.negated
        )

    def is_within(self, longer: "Facts") -> bool:
        return len(self.words) >= _FEWEST_WORDS and self.words <= longer.words and self.repeats(longer)
