"""One self-contained page that shows a summary, its evidence and the passages that the model read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib.resources import files
from typing import Any, NamedTuple

from tomds.app.citations import CitedSummary, place_of, quote_of
from tomds.app.excerpts import Excerpt, Mark, around_marks, whole_text
from tomds.app.notes import document_names, skipped_notes, unused_notes
from tomds.app.summarizer import Analysis
from tomds.data.files import FileText, Sources
from tomds.data.templates import render_template
from tomds.result import Result, Source

Span = tuple[int, int, int]  # document, start, end


class DiscourseUnit(NamedTuple):
    text: str
    relation: str
    dependents: list["DiscourseUnit"]


def render_page(
    result: Result, analysis: Analysis | None, sources: Sources, topic: str, whole_sources: bool = False
) -> str:
    documents = sources.documents
    analysis = analysis or {"paragraphs": [], "graph": []}
    cited = {
        _span(source): source for each in (*result["sentences"], *result["conflicts"]) for source in each["sources"]
    }
    numbers = {span: number for number, span in enumerate(cited)}
    return render_template(
        __package__,
        "page.html",
        style=asset("page.css"),
        script=asset("page.js"),
        topic=topic,
        document_count=len(documents),
        summary=CitedSummary(result, documents),
        conflicts=result["conflicts"],
        notes=[*skipped_notes(sources.skipped), *unused_notes(result, documents)],
        evidence=list(cited.values()),
        evidence_of=partial(_evidence_of, numbers),
        place_of=partial(place_of, documents=documents),
        quote_of=partial(quote_of, documents=documents),
        whole_sources=whole_sources,
        excerpts=list(_excerpts(documents, numbers, analysis, whole_sources)),
        paragraphs=list(_analyzed_paragraphs(analysis, documents)),
    )


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _span(source: Source) -> Span:
    return source["document"], source["start"], source["end"]


def _evidence_of(numbers: dict[Span, int], sources: Iterable[Source]) -> str:
    """The numbers by which the page's script finds the marks of these sources."""
    return " ".join(dict.fromkeys(str(numbers[_span(source)]) for source in sources))


def _excerpts(
    documents: Sequence[FileText], numbers: dict[Span, int], analysis: Analysis, whole: bool
) -> Iterator[Excerpt]:
    marks: dict[int, list[Mark]] = defaultdict(list)
    for (index, start, end), number in numbers.items():
        marks[index].append(Mark(start, end, number))
    for paragraph in analysis["paragraphs"]:
        marks[paragraph["document"]].append(Mark(paragraph["start"], paragraph["end"], None))
    for index, (document, name) in enumerate(zip(documents, document_names(documents), strict=True)):
        yield from [whole_text(document, name, marks[index])] if whole else around_marks(document, marks[index])


def _analyzed_paragraphs(analysis: Analysis, documents: Sequence[FileText]) -> Iterator[dict[str, Any]]:
    for index, paragraph in enumerate(analysis["paragraphs"]):
        yield {
            "place": place_of(paragraph, documents),
            "score": paragraph["score"],
            "heads": [head + 1 for head, dependent in analysis["graph"] if dependent == index],
            "tree": _dependents(paragraph, documents[paragraph["document"]].text, -1),
        }


def _dependents(paragraph: dict[str, Any], text: str, head: int) -> list[DiscourseUnit]:
    units = zip(paragraph["edus"], paragraph["heads"], paragraph["relations"], strict=True)
    return [
        DiscourseUnit(text[start:end], relation, _dependents(paragraph, text, index))
        for index, ((start, end), its_head, relation) in enumerate(units)
        if its_head == head
    ]
