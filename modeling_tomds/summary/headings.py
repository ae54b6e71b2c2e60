"""Which of a sentence's titles, headings and questions a stranger needs. Needless ones make a summary hard to read."""

from collections.abc import Mapping

from tomds.text.dialogue import needs_its_question
from tomds.text.facts import Facts
from tomds.text.paragraphs import Sentence
from tomds.text.words import count_words, stem

_LONGEST_NAME = 8  # words; a longer heading is a headline
_DOUBT_OF_NAME, _DOUBT_OF_HEADLINE = 0.15, 0.5  # a missing heading costs more, unless it would crowd out a sentence
_VITAL = 0.7


def needed_headings(sentence: Sentence, chances: Mapping[str, float], limit: int) -> dict[str, float]:
    """`chances` are the selector's, that what stands under a heading would be misread without it.

    The more of the summary's `limit` a headline would take, the surer that must be.
    """
    context, said = sentence.context, set(map(stem, Facts.of(sentence.text).wording))

    def is_needed(heading: str) -> bool:
        if heading == context.question and (context.speaker or needs_its_question(sentence.text)):
            return True
        # Stop words count, since they are all that tells "Before surgery" from "After surgery".
        facts = Facts.of(heading)
        is_said = facts.wording and not facts.negated and said.issuperset(map(stem, facts.wording))
        length = count_words(heading)
        doubt = _DOUBT_OF_NAME if length <= _LONGEST_NAME else _DOUBT_OF_HEADLINE + length / limit
        return not is_said and chances.get(heading, 1.0) > doubt

    return {heading: chances.get(heading, 1.0) for heading in filter(is_needed, context.above)}


def vital_headings(needed: Mapping[str, float]) -> list[str]:
    """The writer says as much of a context as it sees fit. These are given even if it left them out."""
    return [heading for heading, chance in needed.items() if chance > _VITAL and count_words(heading) <= _LONGEST_NAME]
