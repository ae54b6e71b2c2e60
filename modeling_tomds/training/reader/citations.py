"""Which sentences a good summary of each topic cites: as labelled, or as guessed from a reference's words."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from tomds.data.records import read_records
from tomds.errors import TomdsError
from tomds.selection.cluster import Cluster, Floats, Integers
from tomds.text.context import Context
from tomds.text.documents import Document, check_documents
from tomds.text.paragraphs import Paragraph, Sentence
from tomds.text.sentences import split_sentences
from tomds.text.topic import Topic
from tomds.text.words import content_words
from tomds.training.examples import DataFile
from tomds.training.reader.command import examples_by_cluster
from tomds.training.reader.labels import References

Row = Mapping[str, Any]

_GENERIC_TOPICS = ("", "", "", "summary", "main points", "main findings", "key takeaways", "overview", "What happened?")
_WITH_GENERIC_TOPIC = 0.2  # of clusters
_HELD_OUT = 11  # one cluster in so many
_LEAST_GAIN = 0.15  # the share of a reference sentence that a source sentence must add, to count as cited
_GUESSED, _OVERLAPPING, _SECONDARY = 0.8, 0.25, 0.25


class Structure(NamedTuple):
    """What a stranger needs to follow a cluster's sentences, whatever the topic."""

    antecedents: dict[int, int]  # by row
    needed_headings: set[tuple[int, str]]  # each with its document


@dataclass(frozen=True)
class Citations:
    name: str  # of the cluster
    cluster: Cluster
    topic: Topic
    cited: Floats  # for each of the cluster's sentences, from 0 to 1
    groups: list[list[int]]  # the rows behind each summary sentence, in its order; none if nothing answers
    seen: Integers | None = None  # the rows that the labeller saw, if not all
    is_written: bool = False  # a group is what one written sentence joined
    is_marked: bool = False  # a group is what must not be parted, and nothing uncited answers the topic
    secondary: Sequence[int] = ()  # uncited rows that answer the topic too
    structure: Structure | None = None

    @property
    def answers(self) -> Floats:
        return ((self.cited > 0.4) | np.isin(np.arange(len(self.cited)), self.secondary)).astype(float)

    @property
    def worth(self) -> Floats:
        """Another good summary might well cite a secondary sentence."""
        return np.maximum(self.cited, _SECONDARY * self.answers)

    def unanswered(self, topic: Topic) -> "Citations":
        """The same cluster, asked another cluster's topic."""
        return replace(self, topic=topic, cited=0 * self.cited, groups=[], secondary=())

    @property
    def is_held_out(self) -> bool:
        """From the selector, so that the planner can learn how far to trust it."""
        return crc32(self.name.encode()) % _HELD_OUT == 0


def load_citations(files: Sequence[str], sources: Sequence[str] = ()) -> list[list[Citations]]:
    """A file's rows have `evidence`, or else references. `sources` hold the documents that evidence points into."""
    documents = {
        key: row["documents"]
        for file in sources
        for _, row in read_records(file)
        for key in (row["id"], f"{Path(file).name.partition('.')[0]}/{row['id']}")
    }
    return [list(_with_generic_topics(list(_of_file(file, documents)))) for file in files]


def _of_file(file: str, documents: Mapping[str, list[str]]) -> Iterator[Citations]:
    source = DataFile.parse(file, None, None, "train")
    if "evidence" in next(read_records(source.name)).fields:
        for _, row in list(read_records(source.name))[: source.cap]:
            yield from _labelled(row, row.get("documents") or documents.get(row["id"]))
        return
    for examples in examples_by_cluster(file):
        cluster = Cluster.read(check_documents(examples[0].documents))
        for example in examples if cluster.sentences else ():
            cited, groups = _guessed(cluster, example.summaries)
            if groups:
                yield Citations(examples[0].id, cluster, Topic.parse(example.topic), cited, groups)


def _labelled(row: Row, documents: list[str] | None) -> Iterator[Citations]:
    evidence = row["evidence"]
    if documents and "start" in evidence[0]:
        cluster = Cluster.read(list(map(Document, documents)))
    elif "text" not in evidence[0]:
        raise TomdsError(f"{row['id']}: its documents are missing; name the file that holds them with --sources")
    else:
        cluster = _cluster_of(evidence)
        evidence = [{**item, "start": place, "end": place + 1} for place, item in enumerate(evidence)]
    places = np.array([(each.document, each.start, each.end) for each in cluster.sentences]).reshape(-1, 3).T
    rows = [
        np.flatnonzero((places[0] == item["document"]) & (places[1] < item["end"]) & (places[2] > item["start"]))
        for item in evidence
    ]
    seen = np.unique(np.concatenate(rows)) if row["kind"] == "selected" else None
    structure = None
    if "leans" in row:
        antecedents = {int(found): int(rows[to][-1]) for at, to in row["leans"] if len(rows[to]) for found in rows[at]}
        structure = Structure(antecedents, {(document, heading) for document, heading in row["needed_headings"]})
    for summary in row["summaries"]:
        sentences = summary["sentences"]
        groups = [[int(found) for index in each["evidence"] for found in rows[index]] for each in sentences]
        if cluster.sentences and (any(groups) or not sentences):
            cited = np.isin(np.arange(len(cluster.sentences)), sum(groups, [])).astype(float)
            is_written = "max_words" in summary  # else the labeller only marked sentences
            topic, groups = Topic.parse(summary["topic"]), list(filter(None, groups))
            secondary = [int(found) for index in summary.get("also", ()) for found in rows[index] if not cited[found]]
            item = Citations(row["id"], cluster, topic, cited, groups, seen, is_written, not is_written)
            yield replace(item, secondary=secondary, structure=structure)


def _cluster_of(evidence: Sequence[Row]) -> Cluster:
    """For evidence that has no documents behind it. Each item's index stands in for its offset."""
    documents: dict[int, list[list[Sentence]]] = {}
    for place, item in enumerate(evidence):
        headings = tuple(filter(None, item.get("heading", "").split(" > ")))
        context = Context(item.get("title", ""), item.get("date", ""), headings)
        paragraphs = documents.setdefault(item["document"], [])
        if not (paragraphs and item["follows"] and paragraphs[-1][-1].context == context):
            paragraphs.append([])
        paragraphs[-1].append(Sentence(item["document"], place, place + 1, item["text"], context))
    return Cluster([[Paragraph(tuple(each)) for each in paragraphs] for paragraphs in documents.values()])


def _guessed(cluster: Cluster, summaries: Sequence[str]) -> tuple[Floats, list[list[int]]]:
    """Each reference sentence cites the two source sentences, at most, that hold most of its rare words."""
    references, table = References(summaries), cluster.unigrams
    stated = [_weights(cluster, sentence) for summary in summaries for sentence in split_sentences(summary)]
    whole = table.per_sentence(np.max(stated, 0)) / np.sqrt(cluster.lengths + 10)
    # A match counts for more where the rest of the reference lies.
    company = np.convolve(whole, np.hanning(31))[15:-15]
    prior = (1 + company / (company.max() + 1e-9)) / 2 / np.maximum(cluster.lengths / 30, 1) ** 0.5
    cited = np.zeros(len(whole))
    best = np.argsort(-whole * prior, kind="stable")[:40]
    overlaps = np.array([references.density(cluster.sentences[row].text) for row in best])
    cited[best] = _OVERLAPPING * (overlaps / (overlaps.max() + 1e-9)) ** 2
    groups = []
    for weights in stated:
        total, group = weights.sum(), []
        for _ in range(2):
            gains = table.per_sentence(weights) * prior
            if gains[row := int(gains.argmax())] > _LEAST_GAIN * total:
                group.append(row)
                cited[row] = min(cited[row] + _GUESSED / len(summaries) ** 0.5, 1)
                weights[table.terms[table.rows == row]] = 0
        groups += [group] if group else []
    return cited, groups


def _weights(cluster: Cluster, text: str) -> Floats:
    terms = [cluster.vocabulary[word] for word in content_words(text) if word in cluster.vocabulary]
    return cluster.idf * np.isin(np.arange(len(cluster.idf)), terms)


def _with_generic_topics(items: list[Citations]) -> Iterator[Citations]:
    """The main content of a cluster is what its topics' summaries open with, and above all the first topic's."""
    for _, group in groupby(items, lambda item: id(item.cluster)):
        members = list(group)
        answered = [item for item in members if item.groups]
        yield from members
        if answered and random.random() < _WITH_GENERIC_TOPIC:
            first, cited = answered[0], answered[0].cited.copy()
            cited[[row for item in answered for row in item.groups[0]]] = 1
            topic = Topic.parse(random.choice(_GENERIC_TOPICS))
            yield replace(first, topic=topic, cited=cited, secondary=(), is_written=False, is_marked=False)
