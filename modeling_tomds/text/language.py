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
    avec ce dans est les ont pas pour qui sont une été très nous auf das dem ein eine für ist mit nicht sich und wurde
    zu über wird nach sehr fue las los para por que se una es muy está che gli il sono è com foi não os uma een het niet
    werd zijn och att är av på som til og det na nie się jest że w z je bir bu için ile yang dengan untuk ini itu ja oli
    az egy és și în cu và của là
    """.split()  # noqa: SIM905
)
# These also come into English, in names and dishes, and so do words with these accents.
_BORROWED_WORDS = frozenset("au aux con da de del della den der des di du el en et la le sur van von y".split())  # noqa: SIM905
_BORROWED_SPELLING = regex.compile(r"[a-zàâäçèéêëîïñôöûü]+")
_ENGLISH_WORDS = frozenset(word for word in STOP_WORDS if len(word) > 1)
_ENGLISH_ENDING = regex.compile(r"[a-z]{3}(?:ed|ing|ly)\b")
_SAMPLE_CHARACTERS = 400
_MOST_BORROWED = 7


def is_english(text: str) -> bool:
    """True unless the text shows otherwise: names, lists and figures give no sign of their language."""
    sample = text[:_SAMPLE_CHARACTERS]
    if not sample.isascii() and len(_OTHER_LETTER.findall(sample)) > len(_LATIN_LETTER.findall(sample)):
        return False
    english = foreign = borrowed = 0
    # Names keep their accents and articles in English, so only lower-case words count against it.
    for word in WORD.findall(sample):
        if word.lower() in _ENGLISH_WORDS:
            english += 1
        elif word in _FOREIGN_WORDS:
            foreign += 1
        elif word in _BORROWED_WORDS or (word.islower() and not word.isascii()):
            is_borrowed = _BORROWED_SPELLING.fullmatch(word) is not None
            borrowed, foreign = borrowed + is_borrowed, foreign + (not is_borrowed)
    if foreign or borrowed > _MOST_BORROWED:
        foreign += borrowed
    return foreign <= max(1, 1.5 * english)


def english_paragraphs(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """A document's English paragraphs. In a mostly foreign text, each must show that it is English."""
    english = [paragraph for paragraph in paragraphs if is_english(paragraph.text)]
    if 3 * sum(len(each.text) for each in english) >= 2 * sum(len(each.text) for each in paragraphs):
        return english
    return [paragraph for paragraph in english if _shows_english(paragraph.text)]


def _shows_english(text: str) -> bool:
    found = words(text)
    if _FOREIGN_WORDS.intersection(found) or not text.isascii():
        return len(_ENGLISH_WORDS.intersection(found)) >= 2
    return any(word in _ENGLISH_WORDS and len(word) > 2 for word in found) or _ENGLISH_ENDING.search(text) is not None
