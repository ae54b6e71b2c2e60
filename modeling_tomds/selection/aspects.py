"""Topics that ask for a kind of content ("the main results") as against a subject ("flood damage")."""

import re

from tomds.text.topic import Topic
from tomds.text.words import content_words

# Words for the request, for the documents themselves, and for the parts that any text may have.
_ASPECT_WORDS = frozenset(
    content_words(
        """
        summarize summarise summary overview recap describe description explain outline list tell give provide write
        please brief briefly short main key important importance significance major general overall whole entire full
        everything anything gist highlights takeaways point idea topic theme subject content information detail fact
        document text file article paper report study story narrative passage chapter book meeting discussion discuss
        conversation transcript interview talk presentation say said mention think thought opinion view happen event
        approach method methodology technique challenge problem issue outcome result finding conclusion contribution
        motivation background goal purpose aim objective limitation future work next step action item decision decide
        recommendation advice solution argument claim evidence cause effect consequence impact implication risk concern
        advantage disadvantage benefit drawback pros cons strength weakness criticism complaint timeline history lesson
        plot setting character protagonist narrator author speaker participant team group relationship role tone ending
        beginning end place take made make use like throughout
        """
    )
)
_THE_SOURCES = re.compile(r"\b(?:the|this) (?:story|book|passage|text|article|paper|meeting|discussion|group)\b", re.I)


def refers_to_sources(keyword: str) -> bool:
    """A question about "the story" was written with the sources in mind, though perhaps in words of its own."""
    return _THE_SOURCES.search(keyword) is not None


def subject_words(keyword: str) -> list[str]:
    """The words that name something which the sources may or may not cover."""
    return [word for word in content_words(keyword) if word not in _ASPECT_WORDS]


def is_broad(topic: Topic) -> bool:
    """Whether any text could speak to the topic."""
    return not any(map(subject_words, topic.keywords))
