"""What every summarizer returns for one cluster; docs/use.md describes the fields."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

Status = Literal["ok", "nothing_relevant", "no_text", "unsupported_language", "limit_too_small"]
Origin = Literal["quoted", "edited", "written", "replaced"]
Unused = Literal["off_topic", "not_chosen", "not_english", "no_text", "duplicate"]


class Source(TypedDict):
    document: int
    start: int
    end: int
    id: str | int | None
    context: str


class SummarySentence(TypedDict):
    """Baselines give only `text` and `sources`."""

    text: str
    sources: list[Source]
    origin: NotRequired[Origin]
    relevance: NotRequired[float]
    support: NotRequired[float | None]  # None where the sentence was not checked
    agreeing: NotRequired[list[int]]


class DocumentCoverage(TypedDict):
    paragraphs: int
    used: int
    unused: NotRequired[Unused | None]  # why the summary cites nothing from the document


class Conflict(TypedDict):
    sources: list[Source]
    latest: int | None  # an index into `sources`


class Result(TypedDict):
    summary_text: str
    status: Status
    sentences: list[SummarySentence]
    coverage: list[DocumentCoverage]
    conflicts: list[Conflict]
    agreeing_is_estimate: NotRequired[bool]  # the input is so large that each `agreeing` is only a lower bound
    documents: NotRequired[list["Result"]]  # with `by_document`: one result for each document


def build_result(
    status: Status,
    sentences: Sequence[SummarySentence] = (),
    coverage: Sequence[DocumentCoverage] = (),
    conflicts: Sequence[Conflict] = (),
) -> Result:
    """`status` is that of the reading. If it was fine and yet there is no sentence, none fitted the limit."""
    return {
        "summary_text": " ".join(sentence["text"] for sentence in sentences),
        "status": "limit_too_small" if status == "ok" and not sentences else status,
        "sentences": list(sentences),
        "coverage": list(coverage),
        "conflicts": list(conflicts),
    }
