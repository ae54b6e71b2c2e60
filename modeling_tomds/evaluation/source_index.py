"""A cluster's sentences, arranged for comparing summaries with them."""

from collections.abc import Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tomds.text.documents import Document
from tomds.text.facts import Facts
from tomds.text.paragraphs import split_paragraphs
from tomds.text.words import content_words, words

MAX_EVIDENCE = 3


class SourceIndex:
    def __init__(self, documents: Sequence[str]) -> None:
        self.sentences = [
            sentence
            for index, document in enumerate(documents)
            for paragraph in split_paragraphs(Document(document), index)
            for sentence in paragraph.sentences
        ]
        self._words = [words(sentence.text) for sentence in self.sentences]
        self._content = [set(content_words(sentence.text)) for sentence in self.sentences]
        # Raw text has words that cleaning drops, and clean text has words that it mends.
        self.vocabulary = set().union(*self._content, *map(content_words, documents))
        self.numbers = {number for sentence in self.sentences for number in Facts.of(sentence.text).numbers}

    def edit_distance(self, tokens: list[str]) -> int:
        """Words to insert, delete or replace to reach the nearest source sentence."""
        nearest = process.extractOne(tokens, self._words, scorer=Levenshtein.distance)
        return len(tokens) if nearest is None else int(nearest[1])

    def premise(self, sentence: str, citations: Sequence[Mapping[str, int]] = ()) -> str:
        """What the judge reads: at most three source sentences, in source order.

        They are the cited ones. If there are none, or too many, they are those that cover the sentence best.
        """
        cited = [index for index in range(len(self.sentences)) if any(self._overlaps(index, c) for c in citations)]
        if not 0 < len(cited) <= MAX_EVIDENCE:
            cited = self._covering(sentence, cited or range(len(self.sentences)))
        return " ".join(dict.fromkeys(self.sentences[index].text for index in sorted(cited)))

    def _overlaps(self, index: int, span: Mapping[str, int]) -> bool:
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
