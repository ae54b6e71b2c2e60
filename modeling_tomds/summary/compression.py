"""The parts of a sentence that can go without making the rest untrue."""

import re
from collections.abc import Callable, Iterable, Iterator

from tomds.summary.reader import Passage
from tomds.summary.support import EMPHASIS, Evidence
from tomds.text.facts import NEGATION
from tomds.text.sentences import Span, finished, is_balanced
from tomds.text.words import count_words

FEWEST_WORDS = 6

_AUXILIARY = r"is|are|was|were|ha(?:s|ve|d)|can|could|may|might|will|would|should|must"
_VERB = rf"(?:{_AUXILIARY}|do(?:es)?|did|became|\w{{2,}}ed)\b"
_EXAMPLE = r"(?:including|such as|especially|particularly|notably)"
_OTHER_NAME = r"(?:\w+ )?(?:(?:known|referred to) as|called(?! (?:for|on|upon|to|out|off|in|at)\b))"
_COMMENT = (
    r"(?:however|for example|for instance|of course|in fact|therefore|though|in turn|too|as well|indeed|moreover"
    r"|on the other hand|in other words|in contrast|as a result|after all|in particular|meanwhile|nevertheless)"
)
_END = r"(?=[.!]$)"
_OPTIONAL = tuple(
    re.compile(pattern)
    for pattern in (
        # Asides
        r" \([^()]*\)(?=[ ,.;:]|$)| \[[^\[\]]*\](?=[ ,.;:])",
        r"(?<=\w)( ?(?:—|--) ?| [-–] (?=\S+ \S+ \w))(?!but|if|at least|except|not|unless)[^—–;]+?\1(?=\w)",
        rf"(?<=\w), (?:{_EXAMPLE}|{_OTHER_NAME}|wh(?:ich|o|ose)|(?:un)?like) [^;]*?,(?= {_VERB})",
        r"^(?:Summary|Overview|Introduction|Description|Considerations|Answer) ?: ",
        # Connectives and emphasis
        r"^(?:However|Moreover|Furthermore|Additionally|In addition|Indeed|In fact|Of course|For (?:example|instance)"
        r"|Finally|First(?:ly)?|Second(?:ly)?|Third(?:ly)?|Lastly|Next|Specifically|In particular|Nevertheless|Further"
        r"|Nonetheless|Meanwhile|Similarly|Likewise|Instead|As a result|Consequently|On the other hand|Overall|Now|Well"
        r"|(?:In|By) contrast|Unfortunately|Fortunately|Basically|Actually|Still|To this end|Besides|Anyway|In turn"
        r"|Naturally|All the same|After all|Ultimately|Essentially|Importantly|Interestingly|Notably|Obviously"
        r"|In (?:short|summary|conclusion|other words)|That is|At the same time|Accordingly|Conversely"
        r"|On (?:the )?one hand), ",
        r"^In this (?:paper|work|study|article)(?:, | (?=we ))",
        r"^(?:And|But|So(?! (?:far|that|long|much|many))|Yet|Thus(?! far)|Therefore|Hence|Then|Suddenly|Presently"
        r"|Also(?! \w+(?:ed|wn)\b)|After a (?:moment|while)|At (?:last|length)),? ",
        rf"(?<!not)(?<!n't)(?<!but)(?<!\ba)(?<!\ban)(?<!\bthe)(?<!\bits) (?:{'|'.join(sorted(EMPHASIS))})(?= \w)",
        rf"(?<=\w), {_COMMENT}(?:,(?= {_VERB}| [a-z]+s )|(?=,)|{_END})",
        rf"(?:(?<= or)|(?<= and)|(?<= but)), {_COMMENT},",
        # Openings that concede, compare or give a reason, before a main clause that names its own subject
        r"^(?:Although|Though|Even though|Despite|In spite of|Whereas|Besides|In addition to|Along with|Unlike|Like"
        r"|Because|Thanks to|Due to|Inspired by|Motivated by) [^,;]+, "
        rf"(?=(?:[A-Z]|the |an? |there )[^,]*? {_VERB}|we )",
        r"^(?:To|In order to) (?:address|solve|tackle|overcome|alleviate|mitigate) th(?:is|ese)\b[^,;]*, ",
        r"^(?:To|In order to) [^,;]+, (?=we )",
    )
)
# Endings that add to a statement which is whole without them.
_TAIL = re.compile(
    rf"(?:, (?:{_EXAMPLE}|{_OTHER_NAME}|which|where|whose|along with|followed by|(?:un)?like(?!.*,)"
    r"|(?:result|lead|mak|caus|allow|rang)ing)"
    rf"|,? (?:as well as|in order to|so that|so as to)| (?:such as|including)(?!.* {_VERB})) "
    rf"(?!.*, (?:{_VERB}|but |[a-z]+s (?:\w+ly|the|an?) ))[^;]*?{_END}"
)
_FULL_STOP = re.compile(r"[.!]$")
_JOINT = re.compile(r"(?:[,;]| [-–—]+|—) ?$")
_CLOSING_RELATIONS = {"elaboration", "explanation", "evaluation", "restatement", "causal", "purpose", "mode", "context"}
_SUBORDINATE = re.compile(r"(?:wh\w+|as|with|because|since|so|thus|thereby|due|to|by|in|an?|the|\w+ing|\w+ly) ")
_COORDINATED = re.compile(r"(?:and|while|whereas|then) ")
_RESERVATION = re.compile(r"(?:but|although|though|however|except|yet|at least)\b")  # the rest would mislead alone
_MEANS = re.compile(r"(?:by \w+ing|using|through|to) ")
_TAKES_TO = re.compile(  # "to ..." then completes the statement
    r"\b(?:inspir|allow|enabl|forc|caus|encourag|requir|ask|urg|expect|help|prompt|persuad)(?:e?s|e?d|ing|e)?\b"
    r"|\b(?:led|too|enough|[Ii]t (?:is|was))\b"
    r"|\b(?:\w*abilit(?:y|ies)|capacity|incentives?|right|power|ways?|efforts?|attempts?|needs?|chance|given|\w+ed"
    r"|ambitions?|plans?|desire|decision|opportunit(?:y|ies)|for (?:\w+ )?\w+)$"
)
_NEW_SUBJECT = re.compile(r"\w+ (?:[A-Z]|(?:the|an?|it|its|he|his|she|her|they|their|there|this|these|we|you)\b)")
_NEEDS_MORE = re.compile(r"\b(?:both|either|between|only|if|unless)\b", re.I)
_OPENS_WITH_CLAUSE = re.compile(r"(?:Wh(?:en|ile|ere)|Although|Because|Since|As|After|Before|In|On|For|With|Given)\b")
_RESUMES = re.compile(rf", (?:{_AUXILIARY})\b")
_BARELY_BEGUN = re.compile(r"(?:—|--|[;:]) ?\w+$")
_NO_OPENING = re.compile(r"(?:but|and|yet|so|it|its|he|his|she|her|they|their|this|these|most|some|others?)\b")
_SHORTEST_STATEMENT, _LONG_STATEMENT = 7, 11  # words


def optional_spans(passage: Passage, index: int) -> list[Span]:
    """Offsets into sentence `index`: asides, connectives, and clauses that the rest does not depend on."""
    text = passage.paragraph.sentences[index].text
    spans = [match.span() for pattern in _OPTIONAL for match in pattern.finditer(text)]
    spans += [match.span() for match in _TAIL.finditer(text) if _can_end(text, match.start())]
    spans += [span for satellite in _satellites(passage, index) for span in _clause(text, *satellite)]
    return sorted({span for span in spans if is_balanced(text[slice(*span)]) and is_balanced(text[: span[0]])})


def shortest(item: Evidence, is_needed: Callable[[str, str], bool] = lambda part, rest: False) -> str:
    """The sentence as a summary would give it, without the optional parts that are not needed."""
    text = item.sentence.text
    dropped: list[Span] = []
    for span in optional_spans(item.passage, item.position):
        rest = without(text, [*dropped, span])
        if count_words(rest) >= FEWEST_WORDS and not is_needed(text[slice(*span)], rest):
            dropped.append(span)
    text = finished(without(text, dropped))
    # In quotation marks, "I" and "we" stay the speaker's.
    return f'{item.speaker.text} said, "{text}"' if item.speaker else text


def without(text: str, spans: Iterable[Span]) -> str:
    dropped = {offset for span in spans for offset in range(*span)}
    marked = "".join("\0" if offset in dropped else character for offset, character in enumerate(text))
    kept = re.sub(r"(?<=\w)\0+(?=\w)", " ", marked).replace("\0", "").strip()
    kept = re.sub(r"(?<=\w)[.,]\.$", ".", kept)  # "Inc. (1986)."
    return kept[:1].upper() + kept[1:] if 0 in dropped else kept


def _clause(text: str, start: int, end: int, relation: str) -> Iterator[Span]:
    """The satellite with its punctuation, if it can go."""
    joint = _JOINT.search(text, 0, start)
    joined = relation in ("joint", "adversative")
    if start == 0:
        if relation == "adversative" and text[end - 1] == "," and not _NO_OPENING.match(text, end + 1):
            yield 0, end + 1
    elif end < len(text):
        if joint and relation == "elaboration" and text[end - 1] == joint[0][0] == ",":
            yield joint.start(), end
    elif _FULL_STOP.search(text) and not _RESERVATION.match(text, start):
        cut = joint.start() if joint else start - 1
        if joined and _COORDINATED.match(text, start):
            # Without its last item a list would lose its "and".
            ends_list = "," in text[:cut] and text.startswith("and", start) and not _NEW_SUBJECT.match(text, start)
            optional = not ends_list and (joint is not None or _can_end(text, cut))
        elif not joint:
            is_means = relation in ("purpose", "mode") and _MEANS.match(text, start) is not None
            completes = text.startswith("to ", start) and _TAKES_TO.search(text[:cut]) is not None
            optional = is_means and not completes and _can_end(text, cut) and count_words(text[:cut]) >= _LONG_STATEMENT
        elif joint[0][0] == ",":
            optional = relation in _CLOSING_RELATIONS and _SUBORDINATE.match(text, start) is not None
        else:
            optional = (joined or relation in _CLOSING_RELATIONS) and count_words(text[:cut]) >= _SHORTEST_STATEMENT
        if optional and _is_whole(text, cut):
            yield cut, end - 1


def _is_whole(text: str, cut: int) -> bool:
    """The parser now and then takes the main clause for a satellite."""
    kept = text[:cut]
    awaits_main_clause = _OPENS_WITH_CLAUSE.match(kept) and "," not in kept
    return not (awaits_main_clause or _RESUMES.search(text, cut + 1) or _BARELY_BEGUN.search(kept))


def _can_end(text: str, cut: int) -> bool:
    """Without a comma, the rest may be what a negation or a condition is about."""
    kept = text[:cut]
    in_scope = text[cut] != "," and (NEGATION.search(kept) or _NEEDS_MORE.search(text))
    return count_words(kept) >= _SHORTEST_STATEMENT and _is_whole(text, cut) and not in_scope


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
