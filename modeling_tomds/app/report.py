"""A result as text with numbered references, or as JSON, with offsets turned into places in the user's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tomds.data.files import FileText, Sources
from tomds.result import Result

EXPLANATIONS = {
    "limit_too_small": "No sentence fits in so few words; raise --max-words.",
    "nothing_relevant": "The documents say nothing about this topic.",
    "no_text": "The documents hold no text to summarize.",
    "unsupported_language": "The documents are not in English, the only language that is supported.",
}
UNUSABLE_INPUT = ("no_text", "unsupported_language")


@dataclass(frozen=True)
class CitedSentence:
    text: str
    references: list[int]  # counted from 1


def cite(result: Result, documents: Sequence[FileText]) -> tuple[list[CitedSentence], list[str]]:
    """The sentences, and the places that they cite, numbered in order of first use."""
    numbers: dict[str, int] = {}
    sentences = []
    for sentence in result["sentences"]:
        places = (documents[span["document"]].place(span["start"], span["end"]) for span in sentence["sources"])
        references = {numbers.setdefault(place, len(numbers) + 1) for place in places}
        sentences.append(CitedSentence(sentence["text"], sorted(references)))
    return sentences, list(numbers)


def unused_file_warnings(result: Result, documents: Sequence[FileText]) -> list[str]:
    files = [document.file for document in documents]
    with_prose = {file for file, counts in zip(files, result["coverage"], strict=True) if counts["paragraphs"]}
    unused = (file for file in dict.fromkeys(files) if file not in with_prose)
    return [f"{file}: not used, as it has no English prose that other files lack" for file in unused]


def as_text(result: Result, documents: Sequence[FileText]) -> str:
    sentences, places = cite(result, documents)
    summary = " ".join(
        f"{sentence.text} {''.join(f'[{number}]' for number in sentence.references)}".rstrip() for sentence in sentences
    )
    references = "\n".join(f"[{number}] {place}" for number, place in enumerate(places, 1))
    return f"{summary}\n\n{references}".rstrip()


def as_json(result: Result, sources: Sources) -> Result:
    """The pipeline's result, with a file and a place added wherever it names a document."""
    documents = sources.documents
    return {
        **result,
        "sentences": [
            {**sentence, "sources": [_located(span, documents[span["document"]]) for span in sentence["sources"]]}
            for sentence in result["sentences"]
        ],
        "coverage": [
            {**counts, "file": document.file} for counts, document in zip(result["coverage"], documents, strict=True)
        ],
        "skipped": [{"file": file, "reason": str(reason)} for file, reason in sources.skipped.items()],
    }


def _located(span: dict[str, int], document: FileText) -> dict[str, Any]:
    start, end = span["start"], span["end"]
    return {**span, "file": document.file, **document.location(start), "quote": document.text[start:end]}
