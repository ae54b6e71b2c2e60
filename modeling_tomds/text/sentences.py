"""Sentence boundaries."""

import re
from collections.abc import Iterator

from tomds.text.words import STOP_WORDS

Span = tuple[int, int]

_CLOSERS = r"""["'”’»)\]]*(?:\[\^?\d[\d, –-]{0,18}\])*"""
_BOUNDARY = re.compile(rf"(?<![.!?…])[.!?…]++{_CLOSERS}|[。！？]++|\n")
_FINISHED = re.compile(rf"[.!?…。！？]{_CLOSERS}\s*$")
_BRACKET = re.compile(r"[()\[\]\n]|`[^`\n]{1,200}`")
_LONGEST_ASIDE = 600  # characters; a bracket that stays open for longer was never closed
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(r"""(\s*)["'“‘«(\[]*(\w*)(.?)""")
_CLAUSE_OPENING = re.compile(r"[A-Z][a-z]{3,}(?:,| [a-z]+) ")
_SPEECH_TAG = re.compile(
    r"\s+(?:[A-Z][\w.]* ){1,3}(?:said|asked|cried|shouted|demanded|snapped|replied|exclaimed|whispered|called|yelled)\b"
)
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[A-Z]")

# A name always follows these.
_TITLES = frozenset(
    "adm capt cf cmdr col dr e.g gen gov hon i.e lt maj messrs mme mr mrs ms mt pres prof rep rev sen sgt v viz vs".split()  # noqa: E501, SIM905
)
# These can also end a sentence.
_ABBREVIATIONS = frozenset(
    """
    al approx apr aug ave blvd bros ca co corp dec dept esp est etc feb ft govt inc incl jan jr jul jun ltd nov oct rd
    resp sep sept sr st univ
    """.split()  # noqa: SIM905
)
# These are abbreviations only before a number.
_NUMBER_LABELS = frozenset("art b c ch d eq eqs ex fig figs mar no nos op p para pp ref rs sec tab tel vol".split())  # noqa: SIM905


def is_finished(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return _FINISHED.search(text[-24:]) is not None


def finished(text: str) -> str:
    """The text, with a full stop if it had no ending."""
    return text if is_finished(text) else text.rstrip(",;:-– ") + "."


def is_balanced(text: str) -> bool:
    """Whether its brackets and quotation marks come in pairs."""
    return text.count("(") == text.count(")") and sum(map(text.count, '"“”')) % 2 == 0


def sentence_spans(text: str) -> Iterator[Span]:
    """Each sentence's offsets, without the white space around it. A line break ends a sentence."""
    caseless = text.islower()
    enclosed = _enclosed(text)
    start = 0
    for mark in _BOUNDARY.finditer(text):
        if not enclosed[mark.end()] and _ends_sentence(text, start, mark, caseless):
            yield from trimmed(text, start, mark.end())
            start = mark.end()
    yield from trimmed(text, start, len(text))


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    """The span without its outer white space, unless nothing else is in it."""
    piece = text[start:end]
    if core := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(core)


def _enclosed(text: str) -> bytearray:
    """For each gap between characters, whether it lies inside brackets or backticks."""
    enclosed = bytearray(len(text) + 1)
    opened: list[int] = []
    for mark in _BRACKET.finditer(text):
        if mark[0] in "([":
            opened.append(mark.start())
        elif mark[0] == "\n":
            opened.clear()
        elif mark[0][0] == "`" or opened:
            start = mark.start() if mark[0][0] == "`" else opened.pop()
            if (size := mark.end() - start - 1) <= _LONGEST_ASIDE:
                enclosed[start + 1 : mark.end()] = b"\1" * size
    return enclosed


def _is_short_form(word: str) -> bool:
    return word.lower() in _TITLES or word.lower() in _ABBREVIATIONS


def _ends_sentence(text: str, start: int, mark: re.Match[str], caseless: bool) -> bool:
    if mark[0][0] in "\n。！？" or mark.end() == len(text):
        return True
    following = _NEXT_WORD.match(text, mark.end())
    preceding = _LAST_WORD.search(text, max(start, mark.start() - 16), mark.start())
    assert following and preceding  # both patterns match the empty string
    gap, next_word, after = following.groups()
    word = preceding[0]
    opens_sentence = next_word.istitle() and next_word.lower() in STOP_WORDS and after != "."
    if not gap:  # scraped text often loses the space: "immune system.If you"
        opens_sentence |= _CLAUSE_OPENING.match(text, mark.end()) is not None
        return (
            opens_sentence and after in (" ", ",") and len(word) != 1 and "." not in word and not _is_short_form(word)
        )
    if (next_word[:1].islower() and next_word.islower() and not caseless) or (not next_word and after in set(",;.")):
        return False
    if mark[0][0] != "." and mark[0][-1] in '"”' and _SPEECH_TAG.match(text, mark.end()):
        return False
    if not mark[0].startswith(".") or mark[0][-1] in "\"”’'":
        return True
    if word.lower() in _TITLES or (word.isdigit() and len(word) < 3 and not text[start : preceding.start()].strip()):
        return False
    if word.lower() in _NUMBER_LABELS and next_word[:1].isdigit():
        return False
    return opens_sentence or not (word.lower() in _ABBREVIATIONS or _INITIALS.fullmatch(word))
