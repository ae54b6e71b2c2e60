"""What a stranger must be told before a sentence to read it rightly. Every word of that is from its context."""

import re
from collections.abc import Sequence

from tomds.text.context import Context
from tomds.text.facts import Facts
from tomds.text.paragraphs import Sentence
from tomds.text.topic import Topic
from tomds.text.words import content_words, count_words

_LONGEST_TITLE = 10  # words; a longer one is a headline, which its text says again
_RELATIVE_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|currently|now|(?:last|this|next) (?:night|week|month|year))\b", re.I
)


class Introductions:
    """Goes through a summary from its start, and gives each part of a context where it first applies."""

    def __init__(self, sentences: Sequence[Sentence], topic: Topic) -> None:
        self.asked = set(content_words(topic.text))
        self.has_several_titles = len({sentence.context.title for sentence in sentences}) > 1
        self.latest: Sentence | None = None
        self.given: set[str] = set()

    def before(self, sentence: Sentence, text: str, version: str = "") -> str:
        """`text` stands for the sentence: it is the sentence, or an edit of it. `version` is "Latest" or "Earlier"."""
        context = sentence.context
        same_document = self.latest is not None and self.latest.document == sentence.document
        self.given = self.given.intersection(context.parts) if same_document else set()
        self.latest = sentence
        needed = [part for part in self._needed(context, sentence.text, text) if part not in self.given]
        is_dated = context.date[:4] in text or context.date in self.given
        date = context.date if version or (not is_dated and _RELATIVE_TIME.search(text)) else ""
        self.given.update(needed, [date])
        version = version or (context.age if context.age not in self.given else "")
        self.given.add(context.age)
        label = f"{version} ({date})" if version and date else version or date
        return "".join(map(_as_opening, filter(None, [label, *needed])))

    @staticmethod
    def lead_in(sentence: Sentence) -> str:
        return _as_opening(sentence.context.lead_in)

    def _needed(self, context: Context, source: str, text: str) -> list[str]:
        """What the sentence stands directly under, and anything further out that alone ties it to the topic."""
        inner = [part for part in (context.question, context.lead_in) if part]
        headings = [*([context.title] if 0 < count_words(context.title) <= _LONGEST_TITLE else []), *context.headings]
        said = set(content_words(" ".join([text, *inner, *headings[-1:]])))
        outer = [
            heading
            for heading in headings[:-1]
            if self.has_several_titles and self.asked.intersection(content_words(heading)) - said
        ]
        parts = [*outer, *headings[-1:], *inner]
        speaker = [context.speaker] if context.speaker and not text.startswith(context.speaker) else []
        return [part for part in parts if not _is_told(part, source, text, is_heading=part not in inner)] + speaker


def _is_told(part: str, source: str, text: str, is_heading: bool) -> bool:
    """Whether the text names the heading, or is an edit that has taken in the lead-in or the question."""
    ours, theirs = Facts.of(text), Facts.of(part)
    if theirs.negated and not ours.negated:
        return False
    if is_heading:
        return theirs.words <= ours.words and not theirs.negated
    return text != source and len(theirs.words & ours.words - Facts.of(source).words) >= max(len(theirs.words) / 3, 1)


def _as_opening(part: str) -> str:
    return f"{part} " if part.endswith(("?", ":")) else f"{part.rstrip('.')}: "
