"""A set of documents, read once and indexed for any topic."""

from array import array
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tomds.text.dialogue import with_speakers
from tomds.text.documents import Document, check_documents
from tomds.text.language import english_paragraphs
from tomds.text.paragraphs import Paragraph, Sentence, distinct, split_paragraphs
from tomds.text.words import STOP_WORDS, stem, words

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]


class Occurrences(NamedTuple):
    """A sparse sentence-by-term matrix: term `terms[i]` occurs in sentence `rows[i]`."""

    rows: Integers
    terms: Integers
    sentence_count: int
    term_count: int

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

    def __init__(self, documents: Sequence[Document | str], lexicon: Container[str] = ()) -> None:
        documents = check_documents(documents)
        split = [split_paragraphs(text, index, lexicon) for index, text in enumerate(documents)]
        self.paragraph_counts = [len(paragraphs) for paragraphs in split]
        english = [english_paragraphs(paragraphs) for paragraphs in split]
        self.has_foreign_text = sum(map(len, english)) < sum(self.paragraph_counts)
        readable = [with_speakers(paragraphs, text) for paragraphs, (text, *_) in zip(english, documents, strict=True)]
        readable.sort(key=lambda paragraphs: [paragraph.text for paragraph in paragraphs])
        self.paragraphs: list[Paragraph] = distinct(paragraph for paragraphs in readable for paragraph in paragraphs)
        self.sentences = [sentence for paragraph in self.paragraphs for sentence in paragraph.sentences]
        self.paragraph_of = np.repeat(np.arange(len(self.paragraphs)), [len(p.sentences) for p in self.paragraphs])
        # Documents are numbered here in the order above.
        self.document_of = np.cumsum(np.diff([sentence.document for sentence in self.sentences], prepend=-1) != 0) - 1
        self.vocabulary: dict[str, int] = {}
        self.unigrams, self.bigrams = self._index()
        self.idf = np.log((len(self.sentences) + 1) / (self.unigrams.per_term(np.ones(len(self.sentences))) + 0.5))
        self.memo: dict[str, object] = {}  # what a ranker has worked out that holds for every topic

    def speaker(self, row: int) -> Sentence | None:
        paragraph: Paragraph = self.paragraphs[self.paragraph_of[row]]
        return paragraph.speaker

    def attributed(self, row: int) -> str:
        """The sentence behind its speaker's name, if it has one."""
        speaker = self.speaker(row)
        return (f"{speaker.text}: " if speaker else "") + self.sentences[row].text

    def _index(self) -> tuple[Occurrences, Occurrences]:
        """Content words, and pairs of neighbouring words of which at least one is a content word."""
        spellings: dict[str, int] = {}
        tokens, lengths = array("i"), []
        for sentence in self.sentences:
            found = words(sentence.text)
            tokens.extend([spellings.setdefault(word, len(spellings)) for word in found])
            lengths.append(len(found))
        stems = np.array([self.vocabulary.setdefault(stem(word), len(self.vocabulary)) for word in spellings], int)
        is_content = np.array([word not in STOP_WORDS for word in spellings], bool)[tokens]
        terms, rows = stems[tokens], np.repeat(np.arange(len(lengths)), lengths)
        paired = (rows[1:] == rows[:-1]) & (is_content[1:] | is_content[:-1])
        pairs, pair_ids = np.unique((terms[:-1] * len(self.vocabulary) + terms[1:])[paired], return_inverse=True)
        return (
            self._occurrences(rows[is_content], terms[is_content], len(self.vocabulary)),
            self._occurrences(rows[1:][paired], pair_ids, len(pairs)),
        )

    def _occurrences(self, rows: Integers, terms: Integers, term_count: int) -> Occurrences:
        rows, terms = np.divmod(np.unique(rows * term_count + terms), max(term_count, 1))
        return Occurrences(rows, terms, len(self.sentences), term_count)
