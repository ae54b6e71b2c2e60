"""What stands around a sentence and says what it is about, whose claim it is, and when."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Context:
    title: str = ""
    date: str = ""  # ISO 8601, as exact as the document has it: 2024, 2024-04 or 2024-04-18
    headings: tuple[str, ...] = ()  # outermost first
    question: str = ""  # that the sentence answers
    lead_in: str = ""  # of its list or table
    speaker: str = ""
    quote_depth: int = 0  # a quoted mail is older than its reply

    @property
    def text(self) -> str:
        parts = (self.title, self.date, *self.headings, self.question, self.lead_in, self.speaker)
        return " > ".join(filter(None, parts))
