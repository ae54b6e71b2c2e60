"""A cluster's sentences, arranged for comparing summaries with them."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tomds.text.documents import Document, check_documents
from tomds.text.facts import Facts
from tomds.text.paragraphs import split_paragraphs
from tomds.text.words import content_words, words

MAX_EVIDENCE = 4


class SourceIndex:
    def __init__(self, documents: Sequence[str | Document]) -> None:
        records = check_documents(documents)
        self.sentences = [
            sentence
            for index, record in enumerate(records)
            for paragraph in split_paragraphs(record, index)
            for sentence in paragraph.sentences
        ]
        self._words = [words(sentence.text) for sentence in self.sentences]
        self._content = [set(content_words(sentence.attributed)) for sentence in self.sentences]
        self._wordings = self._words + [words(each.attributed) for each in self.sentences if each.context.speaker]
        around = {sentence.context.text for sentence in self.sentences}
        around.update(field for record in records for field in (record.title, record.date))
        # Raw text has words that cleaning drops, and clean text has words that it mends.
        raw = [*around, *(record.text for record in records)]
        self.vocabulary = set().union(*self._content, *map(content_words, raw))
        clean = [*around, *(sentence.text for sentence in self.sentences)]
        self.numbers = {number for text in clean for number in Facts.of(text).numbers}

    def edit_distance(self, tokens: list[str]) -> int:
        """Words to insert, delete or replace to reach the nearest source sentence."""
        nearest = process.extractOne(tokens, self._wordings, scorer=Levenshtein.distance)
        return len(tokens) if nearest is None else int(nearest[1])

    def premise(self, sentence: str, citations: Sequence[Mapping[str, Any]] = ()) -> str:
        """What the judge reads: at most four source sentences, in source order, each after its context.

        They are the cited ones. If there are none, or too many, they are those that cover the sentence best.
        """
        cited = {i: c.get("context") for c in citations for i in range(len(self.sentences)) if self._overlaps(i, c)}
        chosen = sorted(cited)
        if not 0 < len(chosen) <= MAX_EVIDENCE:
            chosen = sorted(self._covering(sentence, chosen or range(len(self.sentences))))
        parts = dict.fromkeys((cited.get(i) or self.sentences[i].context.text, self.sentences[i].text) for i in chosen)
        return " ".join(
            (f"{context.rstrip(':')}: " if context else "") + " ".join(text for _, text in group)
            for context, group in groupby(parts, lambda part: part[0])
        )

    def _overlaps(self, index: int, span: Mapping[str, Any]) -> bool:
        sentence = self.sentences[index]
        return sentence.document == span["document"] and sentence.start < span["end"] and span["start"] < sentence.end

    def _covering(self, sentence: str, candidates: Sequence[int]) -> list[int]:
        """Each pick covers the most content words still uncovered. A tie goes to the one fewest edits away."""
        tokens, uncovered = words(sentence), set(content_words(sentence))
        chosen: list[int] = []
        while candidates and len(chosen) < MAX_EVIDENCE:
            gains = {index: len(uncovered & self._content[index]) for index in candidates}
            most = max(gains.values())
            if chosen and not most:
                break
            tied = (index for index in candidates if gains[index] == most)
            chosen.append(min(tied, key=lambda index: Levenshtein.distance(tokens, self._words[index])))
            uncovered -= self._content[chosen[-1]]
        return chosen
