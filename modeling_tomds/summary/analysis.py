"""A reading as plain data, with offsets into the caller's own strings."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from tomds.summary.reader import Passage, Reading


def describe(reading: Reading, documents: Sequence[str]) -> dict[str, Any]:
    return {
        "status": reading.status,
        "paragraphs": [
            {
                "document": passage.paragraph.document,
                "start": passage.paragraph.start,
                "end": passage.paragraph.end,
                "score": passage.score,
                "edus": list(_original_edus(passage, documents[passage.paragraph.document])),
                "heads": passage.heads,
                "relations": passage.relations,
            }
            for passage in reading.passages
        ],
        "graph": [list(arc) for arc in reading.graph],
    }


def _original_edus(passage: Passage, document: str) -> Iterator[list[int]]:
    """Cleaning drops and changes characters, so each clean sentence is aligned with its original."""
    origins: list[int] = []  # for each character of the passage's text
    for sentence in passage.paragraph.sentences:
        original = document[sentence.start : sentence.end]
        if original == sentence.text:
            origins += range(sentence.start, sentence.end)
        else:
            for _, start, end, first, last in SequenceMatcher(None, sentence.text, original, False).get_opcodes():
                origins += [sentence.start + max(min(first + step, last - 1), 0) for step in range(end - start)]
        origins.append(sentence.end)
    for start, end in passage.edus:
        yield [origins[start], origins[end - 1] + 1]
