"""What a stranger must be told before a sentence to read it rightly. Every word of that is from its context."""

import re
from collections.abc import Sequence

from tomds.text.facts import Facts
from tomds.text.paragraphs import Sentence

_RELATIVE_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|currently|(?:last|this|next) (?:night|week|month|year))\b", re.I
)


class Introductions:
    """Goes through a summary from its start, and gives each part of a context where it first applies."""

    def __init__(self) -> None:
        self.document: int | None = None
        self.given: set[str] = set()

    def before(self, sentence: Sentence, text: str, headings: Sequence[str] | None = None, version: str = "") -> str:
        """What goes in front of `text`, which is the sentence or an edit of it.

        Args:
            headings: those that it needs; by default, the one that it stands directly under.
            version: "Latest" or "Earlier", if a later document says otherwise.
        """
        context = sentence.context
        self.given = self.given.intersection(context.parts) if sentence.document == self.document else set()
        self.document = sentence.document
        is_undated = _RELATIVE_TIME.search(text) and context.date not in self.given and context.date[:4] not in text
        date = context.date if version or is_undated else ""
        version = version or (context.age if context.age not in self.given else "")
        parts = [*(context.sections[-1:] if headings is None else headings), context.question, context.lead_in]
        untold = [part for part in parts if part and part not in self.given and not _is_told(part, sentence.text, text)]
        # An edit that reports speech names its speaker, and leaves no one speaking.
        is_reported = text != sentence.text and context.speaker in text
        speaker = "" if is_reported or (context.speaker in self.given and not untold) else context.speaker
        self.given.update(parts, [date, context.age, context.speaker])
        self.given -= {context.speaker} if is_reported else set()
        label = f"{version} ({date})" if version and date else version or date
        return "".join(map(as_opening, filter(None, [label, *untold, speaker])))


def as_opening(part: str) -> str:
    return f"{part} " if part.endswith(("?", ":")) else f"{part.rstrip('.')}: "


def _is_told(part: str, source: str, text: str) -> bool:
    """Whether the text is an edit that has taken in this part of its context."""
    ours, theirs = Facts.of(text), Facts.of(part)
    lacking = theirs.words - Facts.of(source).words
    return (ours.negated or not theirs.negated) and len(lacking & ours.words) >= max(len(lacking) / 2, 1)
