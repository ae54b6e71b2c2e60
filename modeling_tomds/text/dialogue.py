"""Transcripts: who speaks each turn, and the turn without its hesitations."""

import re
from collections import Counter
from dataclasses import replace

from tomds.text.paragraphs import Paragraph, Sentence
from tomds.text.words import WORD

_LABEL = re.compile(r"([A-Z][^:!?,\"]{0,100}?) ?: +")
_STAGE_NOTE = re.compile(r"\{\w+\}|\[(?:inaudible|crosstalk|laughter|pause)\]", re.I)
_HESITATION = re.compile(
    r"(?:, )?\b(?:uh ?- ?huh|mm ?- ?hmm|u+h+|u+m+|erm?|h?mm+)\b(?!-),?|,? \b(?:you know|I mean),", re.I
)
_STUTTER = re.compile(r"\b([a-z']+(?: [a-z']+){0,3})(?:,?(?: -)? \1(?![\w'-]))+", re.I)
_OPENING_FILLER = re.compile(
    r"^(?:\W*\b(?:ok(?:ay)?|so|well|yeah|and|oh|alright|I mean|you know)\b(?![-']))*[\s,.-]*", re.I
)
_FEWEST_TURNS = 3


def with_speakers(paragraphs: list[Paragraph], document: str) -> list[Paragraph]:
    """If the document is a transcript, move each turn's label into `speaker`. Anything else stays as it is."""
    labels = [_LABEL.match(paragraph.text) for paragraph in paragraphs]
    turns = Counter(label[1] for label in labels if label)
    if sum(count for count in turns.values() if count >= _FEWEST_TURNS) < len(paragraphs) / 2 or len(turns) < 2:
        return paragraphs
    found = (
        _turn(paragraph, label, document) if label else paragraph
        for paragraph, label in zip(paragraphs, labels, strict=True)
    )
    return [paragraph for paragraph in found if paragraph.sentences]


def _turn(paragraph: Paragraph, label: re.Match[str], document: str) -> Paragraph:
    colon = document.index(":", paragraph.start) + 1
    spoken = []
    for sentence in paragraph.sentences:
        if sentence.start < colon < sentence.end:
            start = sentence.end - len(document[colon : sentence.end].lstrip())
            sentence = replace(sentence, start=start, text=sentence.text.partition(":")[2].lstrip())
        if sentence.start >= colon and WORD.search(text := _fluent(sentence.text)):
            spoken.append(replace(sentence, text=text))
    return Paragraph(tuple(spoken), Sentence(paragraph.document, paragraph.start, colon, label[1]))


def _fluent(text: str) -> str:
    text = " ".join(_HESITATION.sub("", _STAGE_NOTE.sub("", text)).split())
    text = re.sub(r" (?=[,.?!](?: |$))", "", _OPENING_FILLER.sub("", _STUTTER.sub(r"\1", text)))
    return text[:1].upper() + text[1:]
