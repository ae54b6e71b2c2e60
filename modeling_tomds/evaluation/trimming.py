"""Holds a writer that cannot count to the same limit as the others."""

from tomds.text.sentences import is_finished, sentence_spans
from tomds.text.words import count_words


def within_limit(text: str, max_words: int) -> str:
    """The opening sentences that fit, less a last one that breaks off after a finished one."""
    spans = list(sentence_spans(text))
    if [is_finished(text[start:end]) for start, end in spans[-2:]] == [True, False]:
        spans.pop()
    room, kept = max_words, 0
    for start, end in spans:
        if (room := room - count_words(text[start:end])) < 0:
            break
        kept = end
    return text[:kept].strip()
