"""Which of a sentence's titles and headings a stranger needs. Needless ones make a summary hard to read."""

from collections.abc import Callable, Sequence

from tomds.text.facts import Facts
from tomds.text.paragraphs import Sentence
from tomds.text.topic import Topic
from tomds.text.words import content_words, count_words, stem

Judge = Callable[[list[tuple[str, str]]], list[float]]  # for each (heading, sentence), that the heading is needed

_LONGEST_NAME, _LONGEST_LABEL = 8, 4  # words; a heading longer than the first is a headline


def needed_headings(
    sentences: Sequence[Sentence], others: Sequence[Sentence], topic: Topic, judge: Judge
) -> list[tuple[str, ...]]:
    """A sentence's own, those that set it apart from `others` where the topic draws a line, and the judge's choice."""
    asked = set(content_words(topic.text))
    named = [asked.intersection(content_words(" ".join(each.context.sections))) for each in (*sentences, *others)]
    telling = set().union(*named) - asked.intersection(*named)
    pairs = [(heading, each.text) for each in sentences for heading in _untold(each) if heading not in _own(each)]
    chances = dict(zip(pairs, judge(pairs) if pairs else [], strict=True))
    found = []
    for sentence in sentences:
        names = [heading for heading in _untold(sentence) if count_words(heading) <= _LONGEST_NAME]
        lacking = telling.difference(content_words(sentence.text))
        ties = [heading for heading in names if lacking.intersection(content_words(heading))]
        # A sentence from a sibling section must not pass for one from the section that was asked about.
        sure = [*_own(sentence), *((ties or names)[-1:] if lacking else [])]
        found.append(
            tuple(each for each in _untold(sentence) if each in sure or chances[each, sentence.text] > _doubt(each))
        )
    return found


def _own(sentence: Sentence) -> tuple[str, ...]:
    """The heading, or short title, that it stands directly under. The judge cannot be trusted to notice "Myths"."""
    context = sentence.context
    return context.sections[-1:] if context.headings or count_words(context.title) <= _LONGEST_LABEL else ()


def _doubt(heading: str) -> float:
    """A missing heading costs more than a needless one, unless it is so long as to crowd out a sentence."""
    return 0.5 if count_words(heading) <= _LONGEST_NAME else 0.8


def _untold(sentence: Sentence) -> list[str]:
    """Stop words count, since they are all that tells "Before surgery" from "After surgery"."""
    said = set(map(stem, Facts.of(sentence.text).wording))
    return [
        heading
        for heading in sentence.context.sections
        if (facts := Facts.of(heading)).negated or not facts.wording or not said.issuperset(map(stem, facts.wording))
    ]
