"""What a stranger must be told before a sentence to read it rightly. Every word of that is from its context."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, takewhile

from tomds.text.context import Context
from tomds.text.facts import Facts
from tomds.text.paragraphs import Sentence

_RELATIVE_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|currently|(?:last|this|next) (?:night|week|month|year))\b", re.I
)
_TELLING_WORDS = 2  # of a long title or lead-in, which a writer never repeats whole


class Introductions:
    """Goes through a summary from its start, and gives each part of a context where it first applies."""

    def __init__(self, mixes_dates: bool = False) -> None:
        self.mixes_dates = mixes_dates  # a figure may then be out of date, even if no conflict was found
        self.latest: Sentence | None = None
        self.series = ""  # how the last title that was given began
        self.given: set[str] = set()  # the parts that the reader knows to apply
        self.shown: set[str] = set()  # those that were put in front, and so seem to go on until another is

    def before(self, sentence: Sentence, text: str, headings: Iterable[str] | None = None, version: str = "") -> str:
        """What goes in front of `text`, which is the sentence or an edit of it.

        Args:
            headings: those that it needs; by default, the one that it stands directly under.
            version: "Latest" or "Earlier", if a later document says otherwise.
        """
        context, standing = sentence.context, shared_parts(self.latest, sentence)
        ended = self.shown - standing
        ends_section = self.latest is not None and not ended.isdisjoint(self.latest.context.sections)
        self.latest, self.given, self.shown = sentence, self.given & standing, self.shown & standing
        needs_date = _RELATIVE_TIME.search(text) or (self.mixes_dates and Facts.of(text).numbers)
        is_dated = context.date[:4] in text and not (_RELATIVE_TIME.search(text) and context.date[:4] in sentence.text)
        is_undated = needs_date and context.date not in self.given and not is_dated
        date = context.date if version or is_undated else ""
        version = version or (context.age if context.age not in self.given else "")
        label = f"{version} ({date})" if version and date else version or date
        is_edit, is_new_speaker = text != sentence.text, context.speaker and context.speaker not in self.given
        if is_edit or is_new_speaker:  # only an item that is joined to the last can do without its lead-in
            self.given.discard(context.lead_in)
        parts = [*((*context.sections[-1:], context.question) if headings is None else headings), context.lead_in]
        untold = [part for part in parts if part and not _is_told(part, sentence.text, text)]
        if label == date and any(date[:4] in part for part in untold):  # a title that says when is enough
            label = ""
        # Whatever is put in front cuts the sentence off from the parts that were given before.
        untold = untold if label else list(dropwhile(self.given.__contains__, untold))
        # An edit that reports speech names its speaker, and leaves no one speaking.
        is_reported = is_edit and re.search(rf"(?<!\w){re.escape(context.speaker)}(?!\w)", text)
        speaker = context.speaker if not is_reported and (is_new_speaker or untold or label) else ""
        is_bare = not (label or untold or speaker or is_edit)
        if (ends_section and set(untold).isdisjoint(context.sections)) or (ended and is_bare):
            untold = [*_own_heading(context, standing), *untold]
        self.given.update(parts, untold, [date, context.age, context.speaker])
        self.given -= {context.speaker} if is_reported else set()
        self.shown.update(filter(None, [context.age, *untold, speaker]))
        untold = [self._shortened(part) if part == context.title else part for part in untold]
        return "".join(map(as_opening, filter(None, [label, *untold, speaker])))

    def _shortened(self, title: str) -> str:
        """After "Report for May: North", "Report for May: South" is only "South"."""
        series, _, name = title.rpartition(": ")
        is_same_series, self.series = series == self.series, series
        return name if is_same_series else title


def shared_parts(earlier: Sentence | None, sentence: Sentence) -> set[str]:
    """From the outside in, since "Do not" under one heading is not the "Do not" under the next."""
    if earlier is None or earlier.document != sentence.document:
        return set()
    pairs = zip(earlier.context.parts, sentence.context.parts, strict=False)
    return {part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)}


def _own_heading(context: Context, standing: set[str]) -> Sequence[str]:
    """What shows that the last heading, such as "Myths", has ended, though the sentence would need none by itself."""
    return [heading for heading in context.headings if heading not in standing][:1] or context.sections[-1:]


def as_opening(part: str) -> str:
    return f"{part} " if part.endswith(("?", ":")) else f"{part.rstrip('.')}: "


def _is_told(part: str, source: str, text: str) -> bool:
    """Whether the text is an edit that has taken in this part of its context."""
    ours, theirs = Facts.of(text), Facts.of(part)
    lacking = theirs.words - Facts.of(source).words
    is_taken_in = text != source and len(lacking & ours.words) >= min(len(lacking) / 2, _TELLING_WORDS)
    return is_taken_in and (ours.negated or not theirs.negated)
