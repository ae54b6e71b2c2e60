"""A reading as plain data, with offsets into the caller's own strings."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from tomds.discourse.parser import DiscourseParser
from tomds.summary.composition import fitted
from tomds.summary.drafting import Draft
from tomds.summary.passages import Capacity, Passage, passages_of
from tomds.summary.reader import Reading
from tomds.summary.reporting import source_of
from tomds.text.words import count_words


def describe(reading: Reading, parser: DiscourseParser, words: int) -> dict[str, Any]:
    points = fitted(reading, lambda text: count_words(text) <= words)
    passages, graph = passages_of(reading.cluster, points, parser, Capacity(words, 2 * words))
    groups = Draft(reading, words, points, points).groups("fuse")
    return {
        "status": reading.status,
        "plan": [[source_of(reading, row) for row in group] for group in groups],
        "paragraphs": [
            {
                "document": passage.paragraph.document,
                "start": passage.paragraph.start,
                "end": passage.paragraph.end,
                "score": passage.score,
                "edus": list(_original_edus(passage, reading.documents[passage.paragraph.document].text)),
                "heads": passage.heads,
                "relations": passage.relations,
            }
            for passage in passages
        ],
        "graph": [list(arc) for arc in graph],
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
