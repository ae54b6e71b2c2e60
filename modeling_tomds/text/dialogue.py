"""Transcripts: who speaks each turn, and the turn without its hesitations."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from tomds.text.blocks import Block
from tomds.text.labels import is_field_name
from tomds.text.markup import clean
from tomds.text.sentences import is_finished
from tomds.text.words import STOP_WORDS, count_words

_TIME = r"[\[(]?(?:[\d/.-]{6,10},? )?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm])?[\])]?"
_LABEL = re.compile(
    rf"(?P<before>{_TIME} (?:[-–] )?)?(?P<name>@?[^\W\d][\w.'’-]{{0,30}}(?: [\w.'’-]{{1,30}}){{0,5}}?)"
    rf"(?:(?P<after> {_TIME})|(?P<role> \([^:]{{1,150}}\)))? ?:(?: +|$)"
)
_PARTICLES = frozenset({"al", "bin", "da", "de", "der", "for", "of", "the", "van", "von"})
_STOP_WORD_NAMES = frozenset({"All", "Don", "May", "Me", "Will", "You"})
_CONVERSATION = re.compile(r"\?|\bI\b|\b(?i:we|you|let['’]s|thanks)\b|^(?i:yes|yeah|no|ok|okay|sure|agreed|hi|hello)\b")
_LONGEST_ROLE = 25  # characters

_STAGE_NOTE = re.compile(r" ?\{(?:vocalsound|nonvocalsound|disfmarker|gap|pause|comment)\}")
# "Uh-huh" and "mm-hmm" mean yes, and "5 um" is a length.
_HESITATION = re.compile(
    r"(?<![\w'-])(?<!\d )(?<!- )(?:[Uu]h+|[Uu]m+|[Ee]rm|[Hh]mm+|(?:^Mm+|(?<=, )(?:mm+|er))(?= ?[,.]))"
    r"(?![\w'-]| - (?:huh|hmm|uh|oh))(?: ?,)? ?"
)
_STUTTER = re.compile(
    r"(?<![\w'-])((?i:the|an|and|but|if|of|we|they|he|she|my|our|it's|we're)|a|I|I'm|(?:to|it|you|for|with)(?!,))"
    r"(?:,? (?=[a-z]|I\b)(?i:\1)(?![\w'-]))+"
)
_LOOSE_MARK = re.compile(r"^[ ,.]+(?!\d)|,? (?=[,.?!](?: |$))|,(?=[.?!])")
_ELLIPTICAL = re.compile(
    r"\W*(?:yes|yeah|yep|no|nope|not|never|sure|maybe|probably|absolutely|because|only|about|around|by|on|in|at)\b",
    re.I,
)
_SHORT_REPLY = 8  # words


def mark_turns(blocks: Sequence[Block]) -> None:
    """If the document holds a conversation, move each turn's label into `speaker`."""
    labels = {
        row: label for row, block in enumerate(blocks) if block.kind == "text" and (label := _LABEL.match(block.text))
    }
    turns = {row: label for row, label in labels.items() if _is_name(label["name"], _is_timed(label))}
    # "Never:" above a list is no sign of a conversation.
    lead_ins = {row for row, below in enumerate(blocks[1:]) if below.kind == "item" and blocks[row].text.endswith(":")}
    speeches = {row: label for row, label in turns.items() if row not in lead_ins}
    if not _is_conversation(blocks, speeches, len(labels.keys() - lead_ins)):
        return
    turn = None
    for row, block in enumerate(blocks):
        if label := turns.get(row):
            role = label["role"] if len(label["role"] or "") <= _LONGEST_ROLE else ""
            block.speaker, block.is_turn = clean(label["name"] + (role or "")), True
            block.body, turn = block.body.cut(label.end()), block
        elif turn and _carries_on(turn, block) and not (row in labels and is_field_name(labels[row]["name"])):
            block.speaker, block.is_turn = turn.speaker, True
        else:
            turn = None


def fluent(text: str) -> str:
    """Without hesitation sounds and stuttered function words."""
    said = _STUTTER.sub(r"\1", _HESITATION.sub("", _STAGE_NOTE.sub("", text).strip()))
    if said == text:
        return text
    said = _LOOSE_MARK.sub("", said).strip()
    return said[:1].upper() + said[1:] if text[0].isupper() else said


def needs_its_question(reply: str) -> bool:
    return count_words(reply) <= _SHORT_REPLY or _ELLIPTICAL.match(reply) is not None


def _is_timed(label: re.Match[str]) -> bool:
    return bool(label["before"] or label["after"])


@lru_cache(maxsize=1024)
def _is_name(name: str, is_timed: bool) -> bool:
    is_capitalised = all(not word[0].islower() or word in _PARTICLES for word in name.split())
    if is_field_name(name) or (name.lower() in STOP_WORDS and len(name) > 1 and name not in _STOP_WORD_NAMES):
        return False
    return is_capitalised or " " not in name or (is_timed and count_words(name) < 3)


def _is_conversation(blocks: Sequence[Block], turns: dict[int, re.Match[str]], labels: int) -> bool:
    if 2 * len(turns) <= labels:  # a form, an abstract, or questions and answers
        return False
    if 2 * sum(map(_is_timed, turns.values())) > len(turns):
        return True
    paragraphs = sum(block.kind == "text" for block in blocks)
    if len(turns) < max(2, paragraphs / 5):
        return False
    speeches = [
        blocks[row].text[label.end() :] or (blocks[row + 1].text if row + 1 < len(blocks) else "")
        for row, label in turns.items()
    ]
    conversing = sum(_CONVERSATION.search(speech) is not None for speech in speeches)
    names = Counter(label["name"] for label in turns.values())
    if len(names) == len(turns) or not any(blocks[row].text[label.end() :] for row, label in turns.items()):
        return 2 * conversing >= len(turns) >= paragraphs / 3
    return 4 * conversing >= len(turns) or 2 * sum(map(is_finished, speeches)) >= len(turns)


def _carries_on(turn: Block, block: Block) -> bool:
    """A gap wider than those between turns ends the conversation."""
    is_near = turn.line.after_blank or not block.line.after_blank or not turn.text
    return is_near and block.kind in ("text", "item", "code")
