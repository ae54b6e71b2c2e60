"""A set of documents, read once and indexed for any topic."""

import re
from array import array
from collections.abc import Container, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomds.text.context import Context
from tomds.text.documents import Document
from tomds.text.language import english_paragraphs
from tomds.text.paragraphs import Paragraph, Sentence, distinct, split_paragraphs
from tomds.text.words import STOP_WORDS, count_words, stem, words

_CAPITALS = re.compile(r"\b[A-Z]{2,3}\b")

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]


class Occurrences(NamedTuple):
    """A sparse sentence-by-term matrix: term `terms[i]` occurs in sentence `rows[i]`."""

    rows: Integers
    terms: Integers
    sentence_count: int
    term_count: int

    @classmethod
    def of(cls, rows: Integers, terms: Integers, sentence_count: int, term_count: int) -> "Occurrences":
        """Each term counts once in a sentence."""
        rows, terms = np.divmod(np.unique(rows * term_count + terms), max(term_count, 1))
        return cls(rows, terms, sentence_count, term_count)

    def best_per_sentence(self, term_values: Floats) -> Floats:
        best, values = np.zeros(self.sentence_count), term_values[self.terms]
        np.maximum.at(best, self.rows[values > 0], values[values > 0])
        return best

    def per_sentence(self, term_values: Floats) -> Floats:
        return np.bincount(self.rows, term_values[self.terms], self.sentence_count).astype(float)

    def per_term(self, sentence_values: Floats) -> Floats:
        return np.bincount(self.terms, sentence_values[self.rows], self.term_count).astype(float)

    def group_counts(self, group_of: Integers) -> Integers:
        """For each term, how many groups of sentences, such as documents, have it."""
        groups = group_of.max() + 1
        return np.bincount(np.unique(self.terms * groups + group_of[self.rows]) // groups, minlength=self.term_count)


class Cluster:
    """Documents are taken in the order of their text, so nothing downstream depends on the caller's order."""

    def __init__(self, documents: Sequence[Sequence[Paragraph]]) -> None:
        self.paragraph_counts = [len(paragraphs) for paragraphs in documents]
        english = [english_paragraphs(paragraphs) for paragraphs in documents]
        self.english_counts = [len(paragraphs) for paragraphs in english]
        english.sort(key=lambda paragraphs: [(each.text, each.sentences[0].context.text) for each in paragraphs])
        self.paragraphs: list[Paragraph] = distinct(paragraph for paragraphs in english for paragraph in paragraphs)
        self.sentences = [sentence for paragraph in self.paragraphs for sentence in paragraph.sentences]
        self.lengths = np.array([count_words(sentence.text) for sentence in self.sentences], int)
        self.paragraph_of = np.repeat(np.arange(len(self.paragraphs)), [len(p.sentences) for p in self.paragraphs])
        # Documents are numbered here in the order above.
        self.document_of = np.cumsum(np.diff([sentence.document for sentence in self.sentences], prepend=-1) != 0) - 1
        self._copies: dict[str, list[Sentence]] = {}  # including those of repeated paragraphs
        for sentence in (each for paragraphs in english for paragraph in paragraphs for each in paragraph.sentences):
            self._copies.setdefault(sentence.text, []).append(sentence)

        contexts: dict[Context, int] = {}
        self.context_of = np.array([contexts.setdefault(each.context, len(contexts)) for each in self.sentences], int)
        self.vocabulary: dict[str, int] = {}
        self.spellings: dict[int, str] = {}  # one word for each stem
        self.context_terms, _ = self._index([context.text for context in contexts])
        self.unigrams, self.bigrams = self._index([sentence.text for sentence in self.sentences])
        self.idf = np.log((len(self.sentences) + 1) / (self.unigrams.per_term(np.ones(len(self.sentences))) + 0.5))
        self.memo: dict[str, Any] = {}  # what has been worked out that holds for every topic

    @classmethod
    def read(cls, documents: Sequence[Document], lexicon: Container[str] = ()) -> "Cluster":
        return cls([split_paragraphs(document, index, lexicon) for index, document in enumerate(documents)])

    def holders(self, row: int) -> set[int]:
        """The caller's documents that have this very sentence, in a context that gives it the same meaning."""
        sentence = self.sentences[row]
        return {copy.document for copy in self._copies[sentence.text] if copy.context.sense == sentence.context.sense}

    def is_label(self, row: int) -> bool:
        """Whether it is a heading, a lead-in or a question, which the next sentence carries as its context."""
        sentence, following = self.sentences[row], self.sentences[min(row + 1, len(self.sentences) - 1)].context
        return sentence.form == "heading" or sentence.text in (following.lead_in, following.question)

    def _index(self, texts: Sequence[str]) -> tuple[Occurrences, Occurrences]:
        """Content words, and pairs of neighbouring words of which at least one is a content word."""
        spellings: dict[str, int] = {}
        tokens, lengths = array("i"), []
        for text in texts:
            found = search_words(text)
            tokens.extend([spellings.setdefault(word, len(spellings)) for word in found])
            lengths.append(len(found))
        stems = np.array([self.vocabulary.setdefault(stem(word), len(self.vocabulary)) for word in spellings], int)
        self.spellings = dict(zip(stems[::-1].tolist(), reversed(spellings), strict=True)) | self.spellings
        is_content = np.array([word not in STOP_WORDS for word in spellings], bool)[tokens]
        terms, rows = stems[tokens], np.repeat(np.arange(len(lengths)), lengths)
        paired = (rows[1:] == rows[:-1]) & (is_content[1:] | is_content[:-1])
        pairs, pair_ids = np.unique((terms[:-1] * len(self.vocabulary) + terms[1:])[paired], return_inverse=True)
        return (
            Occurrences.of(rows[is_content], terms[is_content], len(texts), len(self.vocabulary)),
            Occurrences.of(rows[1:][paired], pair_ids, len(texts), len(pairs)),
        )


def search_words(text: str) -> list[str]:
    """Lower-cased words, except that "IT" and "US" keep their capitals, and so are no stop words."""
    found = words(text)
    if _CAPITALS.search(text):
        capitals = (word.lower() for word in _CAPITALS.findall(text))
        found += [word.upper() for word in capitals if word in STOP_WORDS]
    return found
