"""From raw documents and a topic to a plan. The models that this takes are loaded as they are first needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, cast

from tomds.discourse.parser import DiscourseParser
from tomds.limits import check_max_words
from tomds.result import Status
from tomds.runtime.free_cores import FREE_CORES
from tomds.runtime.text_model import TextModel
from tomds.selection.cluster import Cluster
from tomds.selection.lstm_ranker import LstmRanker
from tomds.selection.planning import plan
from tomds.selection.points import Point
from tomds.selection.ranker import SentenceRanker
from tomds.selection.selector import Selector
from tomds.summary.checker import Checker
from tomds.summary.comparison import Comparison, compare
from tomds.summary.disputes import with_all_sides
from tomds.summary.headings import needed_headings
from tomds.text.documents import Document
from tomds.text.topic import Topic

RELEVANT = 0.2
_SHARE_OF_MOST_RELEVANT = 0.35
_WORTH_SAYING, _SHARE_OF_BEST = 0.12, 0.3  # in a long input, no one sentence is likely to be cited
_MAY_CONFLICT = 0.04
_FEWEST_COMPARED, _MOST_COMPARED = 12, 40
_PLANNED_SHARE, _SPARE_WORDS = 1.3, 40  # more is planned than fits, so that there is a choice


class ReaderFiles(NamedTuple):
    ranker_file: str
    selector_file: str
    parser_file: str
    checker_file: str


@dataclass
class Reading:
    status: Status
    topic: Topic
    documents: Sequence[Document]
    cluster: Cluster
    candidates: list[Point] = field(default_factory=list)  # all that the selector weighed, best first
    comparison: Comparison = field(default_factory=Comparison)
    headings: dict[int, dict[str, float]] = field(default_factory=dict)  # those that each row needs, and how surely

    @property
    def points(self) -> list[Point]:
        """What is worth saying, best first, and each thing once."""
        return self.comparison.points

    @property
    def evidence(self) -> list[Point]:
        """The points, then the next best sentences that bear on the topic and repeat none of them."""
        said = {row for point in self.points for row in (*point.rows, *self.comparison.agreeing.get(point.row, ()))}
        rest = [each for each in self.candidates if each.row not in said and each.relevance >= RELEVANT]
        return self.points + [with_all_sides(self.cluster, each, self.comparison.disputes) for each in rest]


class Reader:
    def __init__(self, files: ReaderFiles, precision: str) -> None:
        self.files, self.precision = files, precision
        self._latest: tuple[Sequence[Document], Cluster] | None = None

    @cached_property
    def ranker(self) -> SentenceRanker | LstmRanker:
        return cast(SentenceRanker | LstmRanker, TextModel.load(self.files.ranker_file, self.precision))

    @cached_property
    def selector(self) -> Selector:
        return Selector.load(self.files.selector_file, self.precision)

    @cached_property
    def parser(self) -> DiscourseParser:
        return DiscourseParser.load(self.files.parser_file, self.precision)

    @cached_property
    def checker(self) -> Checker:
        return Checker.load(self.files.checker_file, self.precision)

    def cluster(self, documents: Sequence[Document]) -> Cluster:
        """The latest cluster is kept, so that another topic on the same documents reuses the work."""
        latest = self._latest
        if latest is None or latest[0] != documents:
            self._latest = latest = (documents, Cluster.read(documents, self.ranker.lexicon))
        return latest[1]

    @FREE_CORES.only()
    def read(self, documents: Sequence[Document], topic: Topic, words: int, everything: bool = False) -> Reading:
        """Plan for a summary of `words`. With `everything`, less relevant sentences fill what room is left."""
        check_max_words(words)
        limit, words = words, round(_PLANNED_SHARE * words) + _SPARE_WORDS
        cluster = self.cluster(documents)
        if not cluster.sentences:
            status: Status = "unsupported_language" if any(cluster.paragraph_counts) else "no_text"
            return Reading(status, topic, documents, cluster)
        if isinstance(self.ranker, LstmRanker):
            points = self.ranker.plan(cluster, topic, words)
            return Reading("ok", topic, documents, cluster, points, Comparison(points))
        if not (points := plan(cluster, topic, self.ranker, self.selector)):
            return Reading("nothing_relevant", topic, documents, cluster)
        least = min(_WORTH_SAYING, _SHARE_OF_BEST * points[0].score)
        relevant = _SHARE_OF_MOST_RELEVANT * max(each.relevance for each in points) if topic else 0.0
        wanted = [each for each in points if each.score >= least and each.relevance >= relevant]
        wanted = points if everything else wanted or points[:1]
        others = [point.row for point in points[:_FEWEST_COMPARED]]
        others += [point.row for point in points[:_MOST_COMPARED] if point.relevance >= _MAY_CONFLICT]
        comparison = compare(cluster, wanted, others, words, self.ranker, lambda pairs: self.checker.compare(pairs))
        chances = {cluster.sentences[point.row].document: point.headings for point in points}
        sentences = {row: cluster.sentences[row] for point in (*points, *comparison.points) for row in point.rows}
        headings = {
            row: needed_headings(each, chances.get(each.document, {}), limit) for row, each in sentences.items()
        }
        return Reading("ok", topic, documents, cluster, points, comparison, headings)


def shared_reader(files: ReaderFiles, precision: str = "auto") -> Reader:
    """Kept outside the tokenizer, which must stay cheap to copy, hash and send to other processes."""
    return _reader(files, precision, tuple(Path(file).stat().st_mtime_ns for file in files))


@lru_cache(maxsize=2)
def _reader(files: ReaderFiles, precision: str, modified: tuple[int, ...]) -> Reader:
    return Reader(files, precision)
