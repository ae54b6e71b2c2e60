"""Planned sentences as the paper's paragraphs: parsed, and joined in a graph."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from tomds.discourse.parser import DiscourseParser, Parse
from tomds.discourse.rst import ROOT, to_arcs
from tomds.selection.cluster import Cluster
from tomds.selection.points import Point
from tomds.text.paragraphs import Paragraph
from tomds.text.sentences import Span
from tomds.text.words import content_words, count_words

_RELATED_DOCUMENTS = 0.15  # the cosine between their selected words


class Passage(NamedTuple):
    """Neighbouring sentences of one source paragraph: a paragraph in the paper's sense."""

    paragraph: Paragraph
    rows: list[int]
    score: float
    edus: list[Span]  # offsets into `paragraph.text`
    heads: list[int]
    relations: list[str]


class Passages(NamedTuple):
    passages: list[Passage]  # best first
    graph: list[tuple[int, int]]  # (head, dependent)


class Capacity(NamedTuple):
    """What fits in a model's input."""

    words: int
    tokens: int
    passages: int = 64
    passage_tokens: int = 150
    count_tokens: Callable[[str], int] = count_words


def passages_of(cluster: Cluster, points: Sequence[Point], parser: DiscourseParser, capacity: Capacity) -> Passages:
    scores: dict[int, float] = {}
    for point in points:
        if cluster.lengths[list(scores)].sum() < capacity.words:
            scores |= {row: min(point.score, 1.0) for row in point.rows if row not in scores}
    runs = _runs(cluster, list(scores), capacity)
    parses = parser.parse([[cluster.sentences[row].text for row in run] for run in runs]) if runs else []
    passages = [
        Passage(
            Paragraph(tuple(cluster.sentences[row] for row in run)),
            run,
            max(scores[row] for row in run),
            parse.edus,
            *to_arcs(parse.tree, len(parse.edus)),
        )
        for run, parse in zip(runs, parses, strict=True)
    ]
    return Passages(passages, _graph(passages, parses, parser))


def _graph(passages: Sequence[Passage], parses: Sequence[Parse], parser: DiscourseParser) -> list[tuple[int, int]]:
    """A tree over each document's passages, and an arc between the roots of documents that say related things."""
    arcs, roots = [], []
    for document in dict.fromkeys(passage.paragraph.document for passage in passages):
        members = [index for index, passage in enumerate(passages) if passage.paragraph.document == document]
        members.sort(key=lambda index: passages[index].paragraph.start)
        heads, _ = to_arcs(parser.document_tree([parses[index] for index in members]), len(members))
        arcs += [(members[head], member) for member, head in zip(members, heads, strict=True) if head != ROOT]
        vocabulary = {word for index in members for word in content_words(passages[index].paragraph.text)}
        roots.append((members[heads.index(ROOT)], vocabulary))
    for (first, first_words), (second, second_words) in combinations(roots, 2):
        if len(first_words & second_words) > _RELATED_DOCUMENTS * (len(first_words) * len(second_words)) ** 0.5:
            arcs.append((first, second))
    return arcs


def _runs(cluster: Cluster, rows: Sequence[int], capacity: Capacity) -> list[list[int]]:
    """The rows that fit, grouped into runs of neighbours. Runs come in the order of their best sentence."""
    sizes: dict[int, int] = {}
    for row in rows:
        size = capacity.count_tokens(cluster.sentences[row].attributed)
        if not sizes or sum(sizes.values()) + size <= capacity.tokens:
            sizes[row] = size
    runs: list[list[int]] = []
    for row in sorted(sizes):
        follows = runs and runs[-1][-1] == row - 1 and cluster.paragraph_of[row - 1] == cluster.paragraph_of[row]
        if not follows or sum(sizes[member] for member in runs[-1]) + sizes[row] > capacity.passage_tokens:
            runs.append([])
        runs[-1].append(row)
    order = list(sizes)
    return sorted(runs, key=lambda run: min(map(order.index, run)))[: capacity.passages]
