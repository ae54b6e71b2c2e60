"""From raw documents and a topic to the ranked, parsed passages that the model reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple, cast

from tomds.discourse.parser import DiscourseParser, Parse
from tomds.discourse.rst import ROOT, to_arcs
from tomds.runtime.text_model import TextModel
from tomds.selection.cluster import Cluster
from tomds.selection.lstm_ranker import LstmRanker
from tomds.selection.ranker import SentenceRanker
from tomds.selection.selection import Budget, Pick
from tomds.text.paragraphs import Paragraph
from tomds.text.sentences import Span
from tomds.text.topic import Topic
from tomds.text.words import content_words

Status = Literal["ok", "nothing_relevant", "no_text", "unsupported_language", "limit_too_small"]

_RELATED_DOCUMENTS = 0.15  # the cosine between their selected words


class Passage(NamedTuple):
    """Neighbouring sentences of one source paragraph: a paragraph in the paper's sense."""

    paragraph: Paragraph
    source_paragraph: int
    score: float
    ranks: list[int]  # the order in which its sentences were chosen
    edus: list[Span]  # offsets into `paragraph.text`
    heads: list[int]
    relations: list[str]


@dataclass
class Reading:
    status: Status
    topic: Topic
    paragraph_counts: list[int]  # for each of the caller's documents
    passages: list[Passage] = field(default_factory=list)  # best first
    graph: list[tuple[int, int]] = field(default_factory=list)  # (head, dependent)


class Capacity(NamedTuple):
    """What fits in the model's input."""

    tokens: int
    passages: int
    passage_tokens: int
    count_tokens: Callable[[str], int]


class Reader:
    def __init__(self, ranker_file: str, parser_file: str) -> None:
        self.ranker = cast(SentenceRanker | LstmRanker, TextModel.load(ranker_file))
        self.parser = DiscourseParser.load(parser_file)
        self._latest: tuple[list[str], Cluster] | None = None

    def cluster(self, documents: list[str]) -> Cluster:
        """The latest cluster is kept, so that another topic on the same documents reuses the work."""
        latest = self._latest
        if latest is None or latest[0] != documents:
            self._latest = latest = (documents, Cluster(documents, self.ranker.lexicon))
        return latest[1]

    def read(self, documents: list[str], topic: Topic, budget: Budget, capacity: Capacity) -> Reading:
        cluster = self.cluster(documents)
        counts = cluster.paragraph_counts
        if not cluster.sentences:
            return Reading("unsupported_language" if cluster.has_foreign_text else "no_text", topic, counts)
        picks = self.ranker.choose(cluster, topic, budget)
        if not picks:
            return Reading("nothing_relevant", topic, counts)
        runs = _runs(cluster, picks, capacity)
        parses = self.parser.parse([[cluster.sentences[row].text for row in run] for run in runs])
        ranks = {pick.row: rank for rank, pick in enumerate(picks)}
        passages = []
        for run, parse in zip(runs, parses, strict=True):
            source = int(cluster.paragraph_of[run[0]])
            paragraph = Paragraph(tuple(cluster.sentences[row] for row in run), cluster.paragraphs[source].speaker)
            order = [ranks[row] for row in run]
            arcs = to_arcs(parse.tree, len(parse.edus))
            passages.append(Passage(paragraph, source, picks[min(order)].score, order, parse.edus, *arcs))
        return Reading("ok", topic, counts, passages, self._graph(passages, parses))

    def _graph(self, passages: Sequence[Passage], parses: Sequence[Parse]) -> list[tuple[int, int]]:
        """A tree over each document's passages, and an arc between the roots of documents that say related things."""
        arcs, roots = [], []
        for document in dict.fromkeys(passage.paragraph.document for passage in passages):
            members = [index for index, passage in enumerate(passages) if passage.paragraph.document == document]
            members.sort(key=lambda index: passages[index].paragraph.start)
            heads, _ = to_arcs(self.parser.document_tree([parses[index] for index in members]), len(members))
            arcs += [(members[head], member) for member, head in zip(members, heads, strict=True) if head != ROOT]
            vocabulary = {word for index in members for word in content_words(passages[index].paragraph.text)}
            roots.append((members[heads.index(ROOT)], vocabulary))
        for (first, first_words), (second, second_words) in combinations(roots, 2):
            if len(first_words & second_words) > _RELATED_DOCUMENTS * (len(first_words) * len(second_words)) ** 0.5:
                arcs.append((first, second))
        return arcs


def _runs(cluster: Cluster, picks: Sequence[Pick], capacity: Capacity) -> list[list[int]]:
    """The picks that fit, grouped into runs of neighbours. Runs come in the order of their best sentence."""
    sizes: dict[int, int] = {}
    for row, _ in picks:
        size = capacity.count_tokens(cluster.attributed(row))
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
