"""The parts of a sentence that can go without making the rest untrue."""

import re
from collections.abc import Iterable, Iterator

from .reader import Passage
from .sentences import Span
from .support import EMPHASIS

_ASIDE = re.compile(r" ?\((?!s\))[^()]*\)(?=[ ,.;:]|$)| \[[^\[\]]*\](?=[ ,.;:])")
_CONNECTIVE = re.compile(
    r"(?:(?:However|Moreover|Furthermore|Additionally|In addition|Also|Thus|Therefore|Hence|Indeed|In fact|Of course"
    r"|For (?:example|instance)|Finally|First(?:ly)?|Second(?:ly)?|Specifically|In particular|Nevertheless|Nonetheless"
    r"|Meanwhile|Similarly|Likewise|Instead|As a result|Consequently|On the other hand|(?:In|By) contrast|Overall|Now"
    r"|Unfortunately|Fortunately|Basically|Actually|Still|Then"
    r"|To this end|In this (?:paper|work|study|article)"
    r"|Ultimately|Essentially|Importantly|In (?:short|summary|conclusion)),"
    r"|(?:And|But|So(?! (?:far|that|long|much|many))|Yet),?) "
    rf"|(?<!not)(?<!n't)(?<!but)(?<!\ba)(?<!\ban) (?:{'|'.join(sorted(EMPHASIS))})(?= \w)"
    r"|(?<=\w), (?:however|for example|for instance|of course|in fact|therefore),"
)
_EXAMPLES = re.compile(r", (?:including|such as|especially|particularly|notably) [^;]*?(?=[.!]$)")
_FULL_STOP = re.compile(r"[.!]$")
_JOINT = re.compile(r"(?:[,;]| [-–—]+|—) ?$")
_CLOSING_RELATIONS = {"elaboration", "explanation", "evaluation", "restatement", "causal", "purpose", "mode", "context"}
_COORDINATED = re.compile(r"(?:and|but|while|whereas|although|though) ")


def optional_spans(passage: Passage, index: int) -> list[Span]:
    """Offsets into sentence `index`: asides, connectives, and satellite clauses that punctuation sets off."""
    text = passage.paragraph.sentences[index].text
    spans = [match.span() for pattern in (_ASIDE, _CONNECTIVE, _EXAMPLES) for match in pattern.finditer(text)]
    for start, end, relation in _satellites(passage, index):
        joint = _JOINT.search(text, 0, start)
        if start == 0 and relation == "adversative" and text[end - 1] == ",":
            spans.append((0, end + 1))
        elif joint and end == len(text) and _FULL_STOP.search(text):
            coordinated = relation in ("joint", "adversative") and (
                joint[0][0] == ";" or _COORDINATED.match(text, start)
            )
            if relation in _CLOSING_RELATIONS or coordinated:
                spans.append((joint.start(), end - 1))
        elif joint and relation == "elaboration" and text[end - 1] == joint[0][0] == ",":
            spans.append((joint.start(), end))
    return sorted({span for span in spans if _is_balanced(text[slice(*span)]) and _is_balanced(text[: span[0]])})


def without(text: str, spans: Iterable[Span]) -> str:
    dropped = {offset for span in spans for offset in range(*span)}
    kept = "".join(character for offset, character in enumerate(text) if offset not in dropped).strip()
    kept = re.sub(r"(?<=\w)\.\.$", ".", kept)  # "Inc. (1986)."
    return kept[:1].upper() + kept[1:] if 0 in dropped else kept


def _satellites(passage: Passage, index: int) -> Iterator[tuple[int, int, str]]:
    """Each EDU whose head is in the same sentence, with all that depends on it, if they form one stretch."""
    shift = sum(len(sentence.text) + 1 for sentence in passage.paragraph.sentences[:index])
    end = shift + len(passage.paragraph.sentences[index].text)
    members = [edu for edu, (start, _) in enumerate(passage.edus) if shift <= start < end]

    def subtree(edu: int) -> list[int]:
        return [edu, *(below for child in members if passage.heads[child] == edu for below in subtree(child))]

    for edu in members:
        edus = sorted(subtree(edu))
        if passage.heads[edu] in members and edus[-1] - edus[0] == len(edus) - 1:
            yield passage.edus[edus[0]][0] - shift, passage.edus[edus[-1]][1] - shift, passage.relations[edu]


def _is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")") and sum(map(text.count, '"“”')) % 2 == 0
