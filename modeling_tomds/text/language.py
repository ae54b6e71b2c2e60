"""Whether text is English, the one language that the weights read."""

from collections.abc import Sequence

import regex

from tomds.text.paragraphs import Paragraph
from tomds.text.words import STOP_WORDS, WORD, words

_LATIN_LETTER = regex.compile(r"\p{Latin}")
_OTHER_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
# Common words of other languages in Latin script.
_FOREIGN_WORDS = frozenset(
    """
    au aux avec ce dans des du est et le les ont pas pour qui sont sur une été à auf das dem den der ein eine für ist
    mit nicht sich und von wurde zu über con del el en fue las los para por que se una y che della di gli il non sono è
    com da foi não os uma um een het niet op van werd zijn och att är av på som til og er det na nie się jest że w z je
    ve bir bu için ile dan yang dengan untuk ini itu ja oli az egy és și în cu và của là la de
    """.split()  # noqa: SIM905
)
_ENGLISH_WORDS = frozenset(word for word in STOP_WORDS if len(word) > 1)
_SAMPLE_CHARACTERS = 400


def is_english(text: str) -> bool:
    """True unless the text shows otherwise: names, lists and figures give no sign of their language."""
    sample = text[:_SAMPLE_CHARACTERS]
    if not sample.isascii() and len(_OTHER_LETTER.findall(sample)) > len(_LATIN_LETTER.findall(sample)):
        return False
    english = sum(word in _ENGLISH_WORDS for word in words(sample))
    # Names keep their accents and articles in English, so only lower-case words count against it.
    foreign = sum(word in _FOREIGN_WORDS or (word.islower() and not word.isascii()) for word in WORD.findall(sample))
    return foreign <= max(1, 1.5 * english)


def english_paragraphs(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """A document's English paragraphs, or none if they are only scraps in a foreign text."""
    english = [paragraph for paragraph in paragraphs if is_english(paragraph.text)]
    if len(english) == len(paragraphs):
        return english
    return [paragraph for paragraph in english if len(_ENGLISH_WORDS.intersection(words(paragraph.text))) >= 2]
