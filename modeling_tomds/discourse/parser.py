"""The discourse parser (section 3.3.2): EDUs, a tree in each paragraph, and a tree over paragraphs."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from tomds.discourse.rst import Tree, expand
from tomds.discourse.tree_builder import TopDownSplitter
from tomds.runtime.text_model import TextModel
from tomds.text.sentences import Span

_WINDOW = 254  # tokens that the encoder reads at once
_SHAPES = 12


class Tokens(NamedTuple):
    """A paragraph's word pieces. Offsets index its sentences joined by spaces."""

    ids: list[int]
    offsets: list[Span]
    shapes: list[int]
    starts_word: list[bool]
    sentence_bounds: list[int]  # each sentence's first token, then the token count


class Parse(NamedTuple):
    edus: list[Span]
    tree: Tree
    vector: Tensor  # the paragraph as a leaf of its document's tree


class DiscourseParser(TextModel):
    def __init__(self, encoder_config: dict[str, Any], vocabulary: str) -> None:
        super().__init__(encoder_config, vocabulary)
        self.shapes = nn.Embedding(_SHAPES, 16)
        self.boundary_context = nn.LSTM(self.width + 16, 96, bidirectional=True)
        self.boundary = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(2 * (self.width + 192), 128), nn.ReLU(), nn.Linear(128, 1)
        )
        self.within_sentences = TopDownSplitter(3 * self.width)
        self.between_sentences = TopDownSplitter(3 * self.width)
        self.between_paragraphs = TopDownSplitter(3 * self.width, width=64)

    @torch.no_grad()
    def parse(self, paragraphs: Sequence[Sequence[str]]) -> list[Parse]:
        """Parse paragraphs, each given as its sentences."""
        tokenized = [self.tokenize(sentences) for sentences in paragraphs]
        parses = []
        for tokens, states in zip(tokenized, self.encode(tokenized), strict=True):
            opens_edu = (self.boundary_logits(tokens, states) > 0) & torch.tensor(tokens.starts_word)
            bounds = sorted({*opens_edu.nonzero()[:, 0].tolist(), *tokens.sentence_bounds})
            edus = [(tokens.offsets[start][0], tokens.offsets[end - 1][1]) for start, end in pairwise(bounds)]
            parses.append(Parse(edus, self.tree(tokens, states, bounds), leaf_vectors(states, [0, len(states)])[0]))
        return parses

    @torch.no_grad()
    def document_tree(self, parses: Sequence[Parse]) -> Tree:
        """The tree over one document's paragraphs, given in source order."""
        return self.between_paragraphs.parse(torch.stack([parse.vector for parse in parses]))

    def tree(self, tokens: Tokens, states: Tensor, edu_bounds: list[int]) -> Tree:
        """Split within each sentence, then between sentences. `edu_bounds` include the sentence bounds."""
        edus = leaf_vectors(states, edu_bounds)
        first_edus = [edu_bounds.index(bound) for bound in tokens.sentence_bounds]
        tree = expand(self.between_sentences.parse(leaf_vectors(states, tokens.sentence_bounds)), first_edus)
        for first, last in pairwise(first_edus):
            tree += expand(self.within_sentences.parse(edus[first:last]), range(first, last + 1))
        return tree

    def tokenize(self, sentences: Sequence[str]) -> Tokens:
        tokens = Tokens([], [], [], [], [0])
        shifts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
        for sentence, shift in zip(sentences, shifts, strict=False):
            encoding = self.tokenizer.encode(sentence, add_special_tokens=False)
            offsets = encoding.offsets or [(0, len(sentence))]  # the vocabulary may drop every character
            word_ids = encoding.word_ids or [0]
            tokens.ids.extend(encoding.ids or [self.tokenizer.token_to_id("[UNK]") or 0])
            tokens.offsets.extend((start + shift, end + shift) for start, end in offsets)
            tokens.shapes.extend(_shape(sentence, start, end) for start, end in offsets)
            tokens.starts_word.extend(word != previous for previous, word in pairwise([None, *word_ids]))
            tokens.sentence_bounds.append(len(tokens.ids))
        return tokens

    def encode(self, paragraphs: Sequence[Tokens]) -> list[Tensor]:
        opening, closing = self.tokenizer.encode("").ids
        windows = [
            [opening, *tokens.ids[start:end], closing] for tokens in paragraphs for start, end in _windows(tokens)
        ]
        states = torch.cat([states[1:-1] for states in self.token_states(windows)])
        return list(states.split([len(tokens.ids) for tokens in paragraphs]))

    def boundary_logits(self, tokens: Tokens, states: Tensor) -> Tensor:
        """Whether an EDU starts at each token."""
        context, _ = self.boundary_context(torch.cat([states, self.shapes(torch.tensor(tokens.shapes))], -1))
        states = torch.cat([states, context], -1)
        return self.boundary(torch.cat([states.roll(1, 0), states], -1))[:, 0]


def leaf_vectors(states: Tensor, bounds: Sequence[int]) -> Tensor:
    """The first, last and mean state of each run of tokens."""
    means = [states[start:end].mean(0) for start, end in pairwise(bounds)]
    edges = torch.tensor(bounds)
    return torch.cat([states[edges[:-1]], states[edges[1:] - 1], torch.stack(means)], -1)


def _shape(sentence: str, start: int, end: int) -> int:
    """The case and spacing that an uncased vocabulary loses."""
    case = 2 if start == 0 else int(sentence[start : start + 1].isupper())
    return 4 * case + 2 * (sentence[start - 1 : start] == " ") + (sentence[end : end + 1] == " ")


def _windows(tokens: Tokens) -> list[Span]:
    """Runs of whole sentences that fit the encoder's window, where they can."""
    cuts = [0]
    while cuts[-1] < len(tokens.ids):
        limit = cuts[-1] + _WINDOW
        cuts.append(max((bound for bound in tokens.sentence_bounds if cuts[-1] < bound <= limit), default=limit))
    return list(pairwise(cuts))
