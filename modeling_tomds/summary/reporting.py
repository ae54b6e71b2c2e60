"""A reading and its claims as the result that callers get."""

from collections import Counter
from collections.abc import Sequence

from tomds.result import Conflict, DocumentCoverage, Result, Source, Status, SummarySentence, Unused, build_result
from tomds.selection.planner import CANDIDATES
from tomds.selection.ranker import SHORTLIST_WORDS
from tomds.summary.comparison import agreeing_documents
from tomds.summary.composition import Claim
from tomds.summary.disputes import Dispute
from tomds.summary.reader import RELEVANT, Reading


def reported_disputes(reading: Reading, cited: set[int]) -> list[Dispute]:
    """Those in the summary, and those that outrank its last point but were too long to be given in full."""
    last = max((rank for rank, point in enumerate(reading.points) if point.row in cited), default=0)
    wanted = cited | {point.row for point in reading.points[: last + 1]}
    return [dispute for dispute in reading.comparison.disputes if wanted.intersection(dispute.rows)]


def result_of(reading: Reading, claims: Sequence[Claim], first_document: int = 0) -> Result:
    """`first_document` is the caller's index of the reading's first document."""
    relevance = {point.row: point.relevance for point in reading.candidates}
    sentences: list[SummarySentence] = [
        {
            **sentence_of(reading, claim, first_document),
            "relevance": max((relevance.get(row, 0.0) for row in claim.rows), default=0.0),
            "agreeing": [first_document + document for document in _agreeing(reading, claim)],
        }
        for claim in claims
    ]
    cited = {row for claim in claims for row in claim.rows}
    conflicts: list[Conflict] = [
        {"sources": [source_of(reading, row, first_document) for row in rows], "latest": 0 if has_latest else None}
        for rows, has_latest in reported_disputes(reading, cited)
    ]
    result = build_result(reading.status, sentences, _coverage(reading, cited), conflicts)
    is_estimate = reading.cluster.lengths.sum() > SHORTLIST_WORDS or not reading.comparison.is_complete
    is_estimate |= len(reading.cluster.sentences) > CANDIDATES and _is_partial(reading)
    return {**result, "agreeing_is_estimate": bool(is_estimate)}


def sentence_of(reading: Reading, claim: Claim, first_document: int = 0) -> SummarySentence:
    sources = [source_of(reading, row, first_document) for row in claim.rows]
    return {"text": claim.text, "sources": sources, "origin": claim.origin, "support": claim.support}


def joined(results: Sequence[Result]) -> Result:
    """One result for the answers of single documents."""
    statuses = {result["status"] for result in results}
    known: tuple[Status, ...] = ("ok", "limit_too_small", "nothing_relevant", "unsupported_language")
    whole = build_result(
        next((status for status in known if status in statuses), "no_text"),
        [sentence for result in results for sentence in result["sentences"]],
        [counts for result in results for counts in result["coverage"]],
        [conflict for result in results for conflict in result["conflicts"]],
    )
    return {**whole, "documents": list(results)}


def source_of(reading: Reading, row: int, first_document: int = 0) -> Source:
    sentence = reading.cluster.sentences[row]
    return {
        "document": first_document + sentence.document,
        "start": sentence.start,
        "end": sentence.end,
        "id": reading.documents[sentence.document].id,
        "context": sentence.context.text,
    }


def _agreeing(reading: Reading, claim: Claim) -> list[int]:
    """Its own documents, and those that say the same as its main source."""
    main = [point.row for point in reading.points if point.row in claim.rows][:1]
    same = [row for each in main for row in reading.comparison.agreeing.get(each, ())]
    return agreeing_documents(reading.cluster, [*claim.rows, *same])


def _coverage(reading: Reading, cited: set[int]) -> list[DocumentCoverage]:
    cluster = reading.cluster
    used = Counter(cluster.paragraphs[index].document for index in {cluster.paragraph_of[row] for row in cited})
    distinct = {paragraph.document for paragraph in cluster.paragraphs}
    on_topic = {cluster.sentences[point.row].document for point in reading.candidates if point.relevance >= RELEVANT}
    is_partial = _is_partial(reading)

    def cause(document: int) -> Unused | None:
        if used[document]:
            return None
        if not cluster.english_counts[document]:
            return "not_english" if cluster.paragraph_counts[document] else "no_text"
        if document not in distinct:
            return "duplicate"
        return "not_chosen" if document in on_topic or is_partial or not reading.topic else "off_topic"

    return [
        {"paragraphs": count, "used": used[document], "unused": cause(document)}
        for document, count in enumerate(cluster.paragraph_counts)
    ]


def _is_partial(reading: Reading) -> bool:
    """Of a large input only the best part is weighed. If all of that is relevant, more of the rest may be."""
    return len(reading.points) > 0 and min(point.relevance for point in reading.candidates) >= RELEVANT
