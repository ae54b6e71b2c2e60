"""Training targets that the input supports.

References state things that the input lacks, and a model trained on them learns to invent. These targets say only what
the selected sentences say. The references decide which optional parts stay, and lend their own wording where the
support check accepts it.
"""

from collections.abc import Sequence

from tomds.compression import optional_spans, without
from tomds.reader import Reading
from tomds.sentences import finished, split_sentences
from tomds.support import Evidence, cite, evidence_of, is_supported
from tomds.words import count_words

from .reader.labels import References

_SHORTEST = 6  # words
_WORTH_KEEPING = 3.0  # times as dense in reference words as the rest of its sentence


def supported_target(reading: Reading, summaries: Sequence[str]) -> str:
    """One sentence for each that was read, in the same order."""
    evidence, references = evidence_of(reading), References(summaries)
    reworded = {}
    for sentence in (sentence for summary in summaries for sentence in split_sentences(summary)):
        cited = cite(sentence, evidence)
        if len(cited) == 1 and count_words(sentence) >= _SHORTEST and is_supported(sentence, cited, "wording"):
            reworded[cited[0].sentence] = sentence
    return " ".join(finished(reworded.get(item.sentence) or _compressed(item, references)) for item in evidence)


def _compressed(item: Evidence, references: References) -> str:
    text = item.sentence.text
    dropped: list[tuple[int, int]] = []
    for span in optional_spans(item.passage, item.position):
        rest = without(text, [*dropped, span])
        if count_words(rest) >= _SHORTEST and references.density(
            text[slice(*span)]
        ) <= _WORTH_KEEPING * references.density(rest):
            dropped.append(span)
    text = without(text, dropped)
    # In quotation marks, "I" and "we" stay the speaker's.
    return f'{item.speaker.text} said, "{finished(text)}"' if item.speaker else text
