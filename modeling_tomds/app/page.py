"""One self-contained page that shows a summary, its evidence and the paragraphs that the model read.

Spans are cut here and not in the browser, whose strings count UTF-16 units where Python's count code points.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from tomds.app.report import EXPLANATIONS, cite
from tomds.data.files import FileText, Sources
from tomds.data.templates import render_template
from tomds.result import Result

WHOLE_TEXT_CHARACTERS = 200_000  # larger input is shown as excerpts, to keep the page light
CONTEXT_CHARACTERS = 400
LISTED_DOCUMENTS = 200


class Mark(NamedTuple):
    start: int
    end: int
    sentence: int | None  # the summary sentence that cites the span; None for a selected paragraph


class Segment(NamedTuple):
    text: str
    sentences: list[int]
    selected: bool


@dataclass(frozen=True)
class Excerpt:
    title: str
    segments: list[Segment]


@dataclass(frozen=True)
class DiscourseUnit:
    text: str
    relation: str
    dependents: list["DiscourseUnit"]


def render_page(result: Result, analysis: Result | None, sources: Sources, topic: str) -> str:
    documents = sources.documents
    analysis = analysis or {"paragraphs": [], "graph": []}
    marks: dict[int, list[Mark]] = defaultdict(list)
    for index, sentence in enumerate(result["sentences"]):
        for span in sentence["sources"]:
            marks[span["document"]].append(Mark(span["start"], span["end"], index))
    for paragraph in analysis["paragraphs"]:
        marks[paragraph["document"]].append(Mark(paragraph["start"], paragraph["end"], None))

    whole = len(documents) <= LISTED_DOCUMENTS and sum(len(d.text) for d in documents) <= WHOLE_TEXT_CHARACTERS
    shown = range(len(documents)) if whole else sorted(marks)
    sentences, places = cite(result, documents)
    return render_template(
        __package__,
        "page.html",
        topic=topic,
        sentences=sentences,
        places=places,
        explanation=EXPLANATIONS.get(result["status"]),
        document_count=len(documents),
        skipped=sources.skipped,
        whole=whole,
        excerpts=[excerpt for index in shown for excerpt in _excerpts(documents[index], marks[index], whole)],
        paragraphs=list(_analyzed_paragraphs(analysis, documents)),
    )


def _excerpts(document: FileText, marks: Sequence[Mark], whole: bool) -> Iterator[Excerpt]:
    for start, end in [(0, len(document.text))] if whole else _surroundings(marks, len(document.text)):
        title = document.file if whole and document.unit != "row" else document.place(start, end)
        cuts = sorted({start, end, *(cut for mark in marks for cut in mark[:2] if start < cut < end)})
        segments = []
        for first, last in pairwise(cuts):
            covering = {mark.sentence for mark in marks if mark.start <= first < mark.end}
            cited_by = sorted(sentence for sentence in covering if sentence is not None)
            segments.append(Segment(document.text[first:last].replace("\f", "\n"), cited_by, None in covering))
        yield Excerpt(title, segments)


def _surroundings(marks: Sequence[Mark], length: int) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for mark in sorted(marks, key=lambda mark: mark.start):
        start, end = max(0, mark.start - CONTEXT_CHARACTERS), min(length, mark.end + CONTEXT_CHARACTERS)
        if spans and start <= spans[-1][1]:
            start, previous_end = spans.pop()
            end = max(end, previous_end)
        spans.append((start, end))
    return spans


def _analyzed_paragraphs(analysis: Result, documents: Sequence[FileText]) -> Iterator[dict[str, Any]]:
    for index, paragraph in enumerate(analysis["paragraphs"]):
        document = documents[paragraph["document"]]
        yield {
            "place": document.place(paragraph["start"], paragraph["end"]),
            "score": paragraph["score"],
            "heads": [head + 1 for head, dependent in analysis["graph"] if dependent == index],
            "tree": _dependents(paragraph, document.text, -1),
        }


def _dependents(paragraph: dict[str, Any], text: str, head: int) -> list[DiscourseUnit]:
    units = zip(paragraph["edus"], paragraph["heads"], paragraph["relations"], strict=True)
    return [
        DiscourseUnit(text[start:end], relation, _dependents(paragraph, text, index))
        for index, ((start, end), its_head, relation) in enumerate(units)
        if its_head == head
    ]
