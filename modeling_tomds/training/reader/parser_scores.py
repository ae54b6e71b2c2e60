"""How well the parser segments and parses GUM."""

from collections import Counter
from collections.abc import Sequence

import torch

from tomds.discourse.parser import DiscourseParser, Tokens
from tomds.discourse.rst import ROOT, Split, Tree, induce, to_arcs
from tomds.text.sentences import split_sentences
from tomds.training.reader.gum import GumDocument, GumParagraph

Scores = dict[str, float]
Arc = tuple[int, str]


def gold_bounds(paragraph: GumParagraph, tokens: Tokens) -> list[int]:
    """The first token of each gold EDU, then the token count."""
    ends = torch.tensor([end for _, end in tokens.offsets])
    return [*torch.searchsorted(ends, torch.tensor(paragraph.edu_starts), right=True).tolist(), len(tokens.ids)]


def gold_tokens(parser: DiscourseParser, paragraph: GumParagraph) -> tuple[Tokens, list[int]]:
    """Tokens with the corpus's own sentences, and the gold EDU bounds. An EDU that spans two sentences joins them."""
    tokens = parser.tokenize(paragraph.sentences)
    bounds = gold_bounds(paragraph, tokens)
    return tokens._replace(sentence_bounds=[bound for bound in tokens.sentence_bounds if bound in bounds]), bounds


def segmentation(parser: DiscourseParser, documents: Sequence[GumDocument]) -> Scores:
    """F1 of EDU starts, from raw paragraphs through our own sentence splitter."""
    counts: dict[str, Counter[str]] = {"all starts": Counter(), "within sentences": Counter()}
    for paragraph in (paragraph for document in documents for paragraph in document.paragraphs):
        sentences = split_sentences(paragraph.text)
        # Positions count other characters than spaces, which the splitter may add.
        found = {_position(" ".join(sentences), start) for start, _ in parser.parse([sentences])[0].edus}
        gold = {_position(paragraph.text, start) for start in paragraph.edu_starts}
        openings = {len("".join(paragraph.sentences[:i]).replace(" ", "")) for i in range(len(paragraph.sentences))}
        for name, ignored in (("all starts", set()), ("within sentences", openings)):
            counts[name].update(right=2 * len((found & gold) - ignored), all=len(found - ignored) + len(gold - ignored))
    return {name: 100 * count["right"] / count["all"] for name, count in counts.items()}


@torch.no_grad()
def paragraph_trees(parser: DiscourseParser, documents: Sequence[GumDocument]) -> list[Tree]:
    """The parser's tree in each paragraph, over gold EDUs."""
    prepared = [gold_tokens(parser, paragraph) for document in documents for paragraph in document.paragraphs]
    return [parser.tree(tokens, parser.encode([tokens])[0], bounds) for tokens, bounds in prepared]


def gold_paragraph_trees(documents: Sequence[GumDocument]) -> list[Tree]:
    return [induce(document.tree, paragraph.edus) for document in documents for paragraph in document.paragraphs]


def document_trees(parser: DiscourseParser, documents: Sequence[GumDocument]) -> list[Tree]:
    return [parser.document_tree(parser.parse([p.sentences for p in document.paragraphs])) for document in documents]


def gold_document_trees(documents: Sequence[GumDocument]) -> list[Tree]:
    return [document.tree_over([paragraph.edus for paragraph in document.paragraphs]) for document in documents]


def right_branching(gold: Sequence[Tree], training: Sequence[Tree]) -> list[Tree]:
    """The baseline: always split off the first leaf, with the labels most common in training."""
    nuclearity = Counter(split.nuclearity for tree in training for split in tree).most_common(1)[0][0]
    relation = Counter(split.relation for tree in training for split in tree).most_common(1)[0][0]
    return [[Split(i, i + 1, len(tree) + 1, nuclearity, relation) for i in range(len(tree))] for tree in gold]


def parseval(predicted: Sequence[Tree], gold: Sequence[Tree]) -> Scores:
    """Original Parseval, micro-averaged over inner nodes. With gold leaves, precision, recall and F1 are equal."""
    right: Counter[str] = Counter()
    for found, truth in zip(predicted, gold, strict=True):
        by_span = {(split.start, split.end): split for split in truth}
        for split in found:
            if match := by_span.get((split.start, split.end)):
                right["span"] += 1
                right["nuclearity"] += split.nuclearity == match.nuclearity
                right["relation"] += split.relation == match.relation
    return {name: 100 * right[name] / sum(map(len, gold)) for name in ("span", "nuclearity", "relation")}


def conversion_differences(documents: Sequence[GumDocument]) -> list[tuple[GumDocument, int, Arc]]:
    """Each EDU whose arc from the gold tree is not the corpus's own, with our arc."""
    return [
        (document, edu, arc)
        for document in documents
        for edu, arc in enumerate(zip(*to_arcs(document.tree, len(document.published_arcs)), strict=True))
        if arc != document.published_arcs[edu]
    ]


def is_nested_list(document: GumDocument, edu: int, arc: Arc) -> bool:
    """Whether the corpus reaches our head through a list within a list, which a binary tree cannot tell from one."""
    while edu != ROOT and document.published_arcs[edu][1] == arc[1]:
        edu = document.published_arcs[edu][0]
        if edu == arc[0]:
            return True
    return False


def _position(text: str, offset: int) -> int:
    return offset - text.count(" ", 0, offset)
