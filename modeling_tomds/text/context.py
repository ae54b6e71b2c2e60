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
    def age(self) -> str:
        return "Earlier message" if self.quote_depth else ""

    @property
    def sections(self) -> tuple[str, ...]:
        """The title and the headings."""
        return (self.title, *self.headings) if self.title else self.headings

    @property
    def above(self) -> tuple[str, ...]:
        """The sections, and the question, which serves as a heading."""
        return (*self.sections, self.question) if self.question else self.sections

    @property
    def parts(self) -> tuple[str, ...]:
        parts = (self.title, self.date, self.age, *self.headings, self.question, self.lead_in, self.speaker)
        return tuple(filter(None, parts))

    @property
    def text(self) -> str:
        return " > ".join(self.parts)

    @property
    def sense(self) -> tuple[str, ...]:
        """The same words mean the same wherever this is equal, whoever says them and when."""
        return *self.sections, self.question, self.lead_in
