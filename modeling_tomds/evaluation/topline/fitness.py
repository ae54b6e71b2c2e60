"""ROUGE-N of many candidate extracts at once."""

from collections.abc import Sequence

import numpy as np

from tomds.evaluation.rouge import tokenize
from tomds.text.words import count_words


class RougeFitness:
    """Exactly ROUGE-N F1 averaged over the references, n-grams across sentence joints included.

    An extract is a sequence of sentence indices. One that is longer than `max_words` scores -1.
    """

    def __init__(self, sentences: Sequence[str], references: Sequence[str], max_words: int, n: int) -> None:
        self.n, self.max_words = n, max_words
        self.words = np.array([count_words(sentence) for sentence in sentences])
        self.most_sentences = int((np.sort(self.words).cumsum() <= max_words).sum())

        wanted = [tokenize(reference) for reference in references]
        ids = {token: i for i, token in enumerate(sorted({token for tokens in wanted for token in tokens}), 1)}
        self.base = len(ids) + 1  # 0 stands for every token that no reference has
        written = [tokenize(sentence) for sentence in sentences]
        self.tokens = np.array([ids.get(token, 0) for tokens in written for token in tokens], dtype=np.int64)
        self.lengths = np.array([len(tokens) for tokens in written])
        self.starts = _starts(self.lengths)

        encoded = [np.array([ids[token] for token in tokens], dtype=np.int64) for tokens in wanted]
        codes = [self._codes(tokens, np.arange(len(tokens)))[n - 1 :] for tokens in encoded]
        self.grams = np.unique(np.concatenate([*codes, [self.base**n]]))  # the last matches nothing
        self.counts = np.array([np.bincount(self.grams.searchsorted(c), minlength=len(self.grams)) for c in codes])

    def __call__(self, permutations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A permutation stands for its best prefix. Returns each row's score and that prefix's size."""
        scores = self.prefix_scores(permutations)
        return scores.max(axis=1), scores.argmax(axis=1) + 1

    def score(self, extract: list[int]) -> float:
        return self.appended_scores(extract[:-1])[extract[-1]] if extract else 0.0

    def prefix_scores(self, permutations: np.ndarray) -> np.ndarray:
        """The scores of each row's first 1, 2, ... sentences."""
        heads = permutations[:, : self.most_sentences]
        fits = self.words[heads].cumsum(axis=1) <= self.max_words
        lengths = self.lengths[heads] * fits
        tokens, cell = self._gather(heads.ravel(), lengths.ravel())
        row = cell // heads.shape[1]
        matched, gram = self._match(self._codes(tokens, _offsets(lengths.sum(axis=1))))
        hits = self._hits(gram, _earlier_occurrences(row[matched], gram), cell[matched], lengths.size)
        scores = self._f1(hits.reshape(-1, *lengths.shape).cumsum(axis=2), lengths.cumsum(axis=1))
        return np.where(fits, scores, -1)

    def appended_scores(self, extract: list[int]) -> np.ndarray:
        """The score of the extract followed by each sentence of the cluster."""
        head, _ = self._gather(np.array(extract, dtype=int), self.lengths[extract])
        used = np.bincount(self._match(self._codes(head, np.arange(len(head))))[1], minlength=len(self.grams))
        fits = self.words <= self.max_words - self.words[extract].sum()
        lengths = self.lengths * fits
        tokens, sentence = self._gather(np.arange(len(lengths)), lengths)
        matched, gram = self._match(self._codes(tokens, _offsets(lengths), context=head))
        sentence = sentence[matched]
        hits = self._hits(gram, used[gram] + _earlier_occurrences(sentence, gram), sentence, len(lengths))
        head_hits = np.minimum(used, self.counts).sum(axis=1, keepdims=True)
        return np.where(fits, self._f1(head_hits + hits, len(head) + lengths), -1)

    def _gather(self, sentences: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sentences' tokens in one array, and for each the index into `sentences` that it came from."""
        origin = np.arange(len(lengths)).repeat(lengths)
        return self.tokens[self.starts[sentences][origin] + _offsets(lengths)], origin

    def _codes(self, tokens: np.ndarray, offsets: np.ndarray, context: np.ndarray | None = None) -> np.ndarray:
        """The n-gram that ends at each token, as one number. A text starts at offset 0, after `context`."""
        before = np.concatenate([np.zeros(self.n, dtype=np.int64), tokens[:0] if context is None else context])
        codes = tokens.copy()
        for back in range(1, self.n):
            earlier, opening = np.roll(tokens, back), offsets < back
            earlier[opening] = before[offsets[opening] - back]
            codes += earlier * self.base**back
        return codes

    def _match(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which codes some reference has, and their indices in `grams`."""
        gram = self.grams.searchsorted(codes)
        matched = self.grams[gram] == codes
        return matched, gram[matched]

    def _hits(self, gram: np.ndarray, seen_before: np.ndarray, bins: np.ndarray, size: int) -> np.ndarray:
        """(references, bins). An n-gram counts only as often as the reference has it."""
        return np.array([np.bincount(bins[seen_before < counts[gram]], minlength=size) for counts in self.counts])

    def _f1(self, hits: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        totals = np.add.outer(self.counts.sum(axis=1), np.maximum(tokens - self.n + 1, 0))
        return (2 * hits / np.maximum(totals, 1)).mean(axis=0)


def _starts(lengths: np.ndarray) -> np.ndarray:
    return lengths.cumsum() - lengths


def _offsets(lengths: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... within each of several texts laid end to end."""
    return np.arange(lengths.sum()) - _starts(lengths).repeat(lengths)


def _earlier_occurrences(texts: np.ndarray, grams: np.ndarray) -> np.ndarray:
    """How often each n-gram has already occurred in its own text."""
    keys = texts << 32 | grams
    order, place = np.argsort(keys, kind="stable"), np.arange(len(keys))
    occurrences = np.empty_like(place)
    occurrences[order] = place - np.maximum.accumulate(place * (np.diff(keys[order], prepend=-1) != 0))
    return occurrences
