"""What ROUGE misses and no model is needed to see: invention, copying, repetition and length."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any, get_args

from tomds.evaluation.predictions import Output
from tomds.evaluation.source_index import SourceIndex
from tomds.result import Origin
from tomds.text.facts import Facts
from tomds.text.sentences import split_sentences
from tomds.text.words import content_words, count_words, words

ORIGINS = get_args(Origin)

Scores = dict[str, float | None]
"""None marks a measure that does not apply, such as a share of the sentences of an empty summary."""


def diagnose(result: Output, source: SourceIndex) -> Scores:
    text = result["summary_text"]
    sentences = [words(sentence["text"]) for sentence in summary_sentences(result)]
    origins = [sentence["origin"] for sentence in summary_sentences(result) if "origin" in sentence]
    distances = [source.edit_distance(tokens) for tokens in sentences]
    return {
        "novel": percent(word not in source.vocabulary for word in content_words(text)),
        "novel_numbers": percent(number not in source.numbers for number in Facts.of(text).numbers),
        **{origin: percent(each == origin for each in origins) for origin in ORIGINS},
        "copied": percent(distance == 0 for distance in distances),
        "ed": mean(distances),
        "ed_per_word": mean(distance / len(tokens) for distance, tokens in zip(distances, sentences, strict=True)),
        "repetition": _repetition(words(text)),
        "words": count_words(text),
    }


def summary_sentences(result: Output) -> list[dict[str, Any]]:
    """The sentences that hold a word, as the system marked them if it did."""
    sentences = result.get("sentences") or [{"text": text} for text in split_sentences(result["summary_text"])]
    return [sentence for sentence in sentences if words(sentence["text"])]


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def percent(flags: Iterable[bool]) -> float | None:
    return mean(100 * flag for flag in flags)


def _repetition(tokens: list[str]) -> float | None:
    trigrams = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
    return 100 * (1 - len(set(trigrams)) / len(trigrams)) if trigrams else None
