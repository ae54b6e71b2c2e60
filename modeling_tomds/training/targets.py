"""Training targets that the input supports.

References state things that the input lacks, and a model trained on them learns to invent. These targets say only what
the selected sentences say. The references decide which optional parts stay, and lend their own wording where the
support check accepts it.
"""

from collections.abc import Sequence

from tomds.summary.compression import FEWEST_WORDS, shortest
from tomds.summary.reader import Reading
from tomds.summary.support import cite, evidence_of, is_supported
from tomds.text.sentences import finished, split_sentences
from tomds.text.words import count_words
from tomds.training.reader.labels import References

_WORTH_KEEPING = 3.0  # times as dense in reference words as the rest of its sentence


def supported_target(reading: Reading, summaries: Sequence[str]) -> str:
    """One sentence for each that was read, in the same order."""
    evidence, references = evidence_of(reading), References(summaries)
    reworded = {}
    for sentence in (sentence for summary in summaries for sentence in split_sentences(summary)):
        cited = cite(sentence, evidence)
        if len(cited) == 1 and count_words(sentence) >= FEWEST_WORDS and is_supported(sentence, cited, "wording"):
            reworded[cited[0].sentence] = sentence

    def is_needed(part: str, rest: str) -> bool:
        return references.density(part) > _WORTH_KEEPING * references.density(rest)

    return " ".join(finished(reworded.get(item.sentence) or shortest(item, is_needed)) for item in evidence)
