"""A result as a reader sees it: sentences with numbered references to places in the user's files."""

from collections.abc import Sequence
from typing import NamedTuple

from tomds.app.notes import EXPLANATIONS, NO_ANSWER, document_names
from tomds.data.files import FileText
from tomds.result import Result, Source, SummarySentence


class CitedSentence(NamedTuple):
    text: str
    references: dict[int, list[Source]]  # by number, counted from 1
    agreement: str  # empty unless several documents say the same

    def as_text(self) -> str:
        marks = "".join(f"[{number}]" for number in self.references)
        return " ".join(filter(None, (self.text, marks, self.agreement and f"({self.agreement})")))


class Answer(NamedTuple):
    name: str  # of its document; empty for one summary of all
    sentences: list[CitedSentence]
    note: str  # why there is no sentence

    def as_text(self) -> str:
        text = " ".join(sentence.as_text() for sentence in self.sentences) or self.note
        return f"{self.name}\n{text}" if self.name else text


class CitedSummary:
    """`references` holds each place that is cited, in order of first use, with its sources."""

    def __init__(self, result: Result, documents: Sequence[FileText]) -> None:
        self._documents = documents
        self._numbers: dict[str, int] = {}
        self._with_text = sum(counts.get("unused") != "no_text" for counts in result["coverage"])
        self._at_least = "at least " if result.get("agreeing_is_estimate") else ""
        self.references: dict[str, list[Source]] = {}
        if "documents" in result:
            parts = zip(document_names(documents), result["documents"], strict=True)
            self.answers = [self._answer(name, part) for name, part in parts]
        else:
            self.answers = [self._answer("", result)]

    def as_text(self) -> str:
        references = "\n".join(f"[{number}] {place}" for number, place in enumerate(self.references, 1))
        return "\n\n".join([*(answer.as_text() for answer in self.answers), references]).rstrip()

    def _answer(self, name: str, result: Result) -> Answer:
        note = (NO_ANSWER if name else EXPLANATIONS).get(result["status"], "")
        return Answer(name, [self._cite(sentence) for sentence in result["sentences"]], note)

    def _cite(self, sentence: SummarySentence) -> CitedSentence:
        references: dict[int, list[Source]] = {}
        for source in sentence["sources"]:
            place = place_of(source, self._documents)
            self.references.setdefault(place, []).append(source)
            references.setdefault(self._numbers.setdefault(place, len(self._numbers) + 1), []).append(source)
        agreeing = len(sentence.get("agreeing", ()))
        agreement = f"{self._at_least}{agreeing:,} of {self._with_text:,} documents" if agreeing > 1 else ""
        return CitedSentence(sentence["text"], dict(sorted(references.items())), agreement)


def place_of(source: Source, documents: Sequence[FileText]) -> str:
    return documents[source["document"]].place(source["start"], source["end"])


def quote_of(source: Source, documents: Sequence[FileText]) -> str:
    return documents[source["document"]].text[source["start"] : source["end"]]
