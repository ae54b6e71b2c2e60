"""Which source sentences a summary sentence comes from, and whether they bear it out."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tomds.summary.reader import Passage, Reading
from tomds.text.facts import NEGATION, Facts
from tomds.text.paragraphs import Sentence
from tomds.text.words import STOP_WORDS, content_words, stem, words

CHECKS = ("wording", "facts", "off")
MOST_SOURCES = 3
EMPHASIS = frozenset(("also", "very", "really", "actually", "basically", "simply", "quite"))

_REPORTING = frozenset(content_words("say said ask state note add mention"))
_CLAUSE_BREAK = re.compile(r"[,;:](?= )|[()—]| [-–] | (?=but |although |while |whereas )")
_LOOSE_END = re.compile(r"\b(?:is|are|was|were|the|an?|and|or|but|of|to|in|with|for|as|by|because)\W*$")
_QUALIFIERS = frozenset(
    "if unless may might could would should allegedly reportedly possibly probably perhaps".split()  # noqa: SIM905
)
# Stop words that change what a sentence claims.
_DECISIVE = _QUALIFIERS | frozenset(
    "before after until above below over under against more most few all only up down he she his her".split()  # noqa: SIM905
)
_FEWEST_SHARED = 0.5


class Evidence(NamedTuple):
    """One sentence that the model was shown."""

    passage: Passage
    position: int

    @property
    def sentence(self) -> Sentence:
        return self.passage.paragraph.sentences[self.position]

    @property
    def speaker(self) -> Sentence | None:
        return self.passage.paragraph.speaker

    @property
    def rank(self) -> int:
        return self.passage.ranks[self.position]

    def attributed(self, text: str | None = None) -> str:
        """The sentence, or a shorter `text` of it, behind its speaker's name if it has one."""
        return (f"{self.speaker.text}: " if self.speaker else "") + (text or self.sentence.text)


def evidence_of(reading: Reading) -> list[Evidence]:
    return [Evidence(passage, position) for passage in reading.passages for position in range(len(passage.ranks))]


def cite(claim: str, evidence: Sequence[Evidence]) -> list[Evidence]:
    """The fewest sentences that hold the claim's words: from one paragraph if any has them all, else from anywhere."""
    paragraphs: dict[int, list[Evidence]] = {}
    for item in evidence:
        paragraphs.setdefault(item.passage.source_paragraph, []).append(item)
    return min(_cover(claim, group) for group in (*paragraphs.values(), evidence))[1]


def _cover(claim: str, evidence: Sequence[Evidence]) -> tuple[tuple[int, ...], list[Evidence]]:
    """The closest sentence, then those that add most of the words still missing, behind a key to rank covers by."""
    missing, pairs = _terms(claim)
    missing -= _REPORTING
    cited: list[Evidence] = []

    def merit(item: Evidence) -> tuple[int, ...]:
        terms, neighbours = _terms(item.attributed())
        return bool(missing & terms), len(missing & terms) + len(pairs & neighbours), -len(terms)

    while True:
        best = max(evidence, key=merit)
        terms, neighbours = _terms(best.attributed())
        adds = missing & terms if missing or cited else pairs & neighbours
        if not adds or len(sources([*cited, best], apart=True)) > MOST_SOURCES:
            break
        cited.append(best)
        missing, pairs = missing - terms, pairs - neighbours
    cited.sort(key=lambda item: (item.passage.source_paragraph, item.sentence.start))
    spread = len({item.passage.source_paragraph for item in cited})
    return (not cited, len(missing), spread, len(cited), len(pairs), *(item.rank for item in cited)), cited


@lru_cache(maxsize=1024)
def _terms(text: str) -> tuple[frozenset[str], frozenset[tuple[str, str]]]:
    return frozenset(content_words(text)), frozenset(pairwise(words(text)))


def sources(cited: Sequence[Evidence], apart: bool = False) -> list[Sentence]:
    """The spans to show: each sentence, and the label that says who spoke it, joined to it where they touch."""
    spans: list[Sentence] = []
    for item in cited:
        sentence, speaker = item.sentence, item.speaker
        if speaker and not any(span.start == speaker.start and span.document == speaker.document for span in spans):
            if not apart and sentence.start - speaker.end <= 2:
                sentence = Sentence(speaker.document, speaker.start, sentence.end, item.attributed())
            else:
                spans.append(speaker)
        spans.append(sentence)
    return spans


def is_supported(claim: str, cited: Sequence[Evidence], check: str) -> bool:
    if check == "off":
        return True
    return bool(cited) and _facts_agree(claim, cited) and (check == "facts" or _wording_agrees(claim, cited))


def _facts_agree(claim: str, cited: Sequence[Evidence]) -> bool:
    stated = Facts.of(claim)
    known = [Facts.of("and " + item.attributed()) for item in cited]  # so that a first word can be a name
    known_words = {stem(word) for item in cited for word in words(item.attributed())}
    own_words = stated.words - _REPORTING
    # Documents may disagree, so figures from two of them are never joined.
    numbers_in: dict[int, set[str]] = {}
    for item, facts in zip(cited, known, strict=True):
        numbers_in.setdefault(item.sentence.document, set()).update(facts.numbers)
    return (
        len(own_words & known_words) >= _FEWEST_SHARED * len(own_words)
        and stated.names <= known_words.union(*(facts.names for facts in known))
        and any(stated.numbers <= numbers for numbers in numbers_in.values())
        and _negated(claim, known_words) <= {word for item in cited for word in _negated(item.sentence.text, own_words)}
        and not _loses_negation(claim, cited)
    )


def _negated(text: str, among: set[str] | frozenset[str]) -> set[str]:
    """For each negation, the first word after it in its clause that the other text also has."""
    rests = (_CLAUSE_BREAK.split(text[match.end() :])[0] for match in NEGATION.finditer(text))
    return {next((word for word in content_words(rest) if word in among), "") for rest in rests}


def _loses_negation(claim: str, cited: Sequence[Evidence]) -> bool:
    """Whether the claim asserts what a source clause denies."""
    for item in cited:
        clauses = _CLAUSE_BREAK.split(item.sentence.text)
        asserted = {word for clause in clauses for word in content_words(NEGATION.split(clause)[0])}
        known = set(content_words(item.sentence.text))
        if (
            _negated(item.sentence.text, set(content_words(claim)) - asserted)
            - {""}
            - _negated(claim, known - asserted)
        ):
            return True
    return False


def _wording_agrees(claim: str, cited: Sequence[Evidence]) -> bool:
    """The claim is one paragraph's words in their order, with only whole clauses and their tails left out."""
    if len({item.passage.source_paragraph for item in cited}) > 1:
        return False
    if cited[0].speaker and (claim.count('"') % 2 or not re.match(rf"{re.escape(cited[0].speaker.text)}\b", claim)):
        return False
    if _LOOSE_END.search(claim) and words(claim)[-1] != words(cited[-1].sentence.text)[-1]:
        return False
    spoken = [word for item in cited for word in words(item.attributed())]
    wanted = [word for word in _weighty(claim) if word not in _REPORTING]
    clauses = [[word for word in _weighty(clause) if word not in _REPORTING] for clause in _clauses(cited)]
    conditions = {"if", "unless"}.intersection(spoken)
    return conditions <= set(words(claim)) and _is_built_from(wanted, [clause for clause in clauses if clause])


def _is_built_from(wanted: list[str], clauses: list[list[str]]) -> bool:
    reached = {0}  # how many of the wanted words the clauses so far can account for
    for clause in clauses:
        for start in list(reached):
            end = start
            while end < len(wanted) and end - start < len(clause) and wanted[end] == clause[end - start]:
                end += 1
                reached.add(end)
    return len(wanted) in reached


def _clauses(cited: Sequence[Evidence]) -> Iterator[str]:
    if speaker := cited[0].speaker:
        yield speaker.text
    for item in cited:
        yield from _CLAUSE_BREAK.split(item.sentence.text)


def _weighty(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word in _DECISIVE or not (word in STOP_WORDS or word in EMPHASIS)]
