"""ROUGE F1 with stemming, for text in any script."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from nltk.stem.porter import PorterStemmer
from rapidfuzz.distance import LCSseq
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import Tokenizer

from tomds.errors import TomdsError
from tomds.text.sentences import split_sentences
from tomds.text.words import words

ROUGE_TYPES = ("rouge1", "rouge2", "rougeL", "rougeLsum", "rougeSU4")
MAX_SKIP = 4

_stem = lru_cache(maxsize=1 << 16)(PorterStemmer().stem)


def tokenize(text: str) -> list[str]:
    """On ASCII, the tokens of `rouge_score`, whose own tokenizer drops every other letter."""
    return [_stem(word) if len(word) > 3 else word for word in words(text)]


class UnicodeTokenizer(Tokenizer):
    tokenize = staticmethod(tokenize)


def rouge(predictions: Sequence[str], references: Sequence[str | Sequence[str]]) -> dict[str, float]:
    """Mean scores from 0 to 1. Each prediction has one reference or a list of them."""
    if isinstance(predictions, str) or isinstance(references, str):
        raise TomdsError("predictions and references must be lists, with one item an example")
    if len(predictions) != len(references):
        raise TomdsError(f"there are {len(predictions)} predictions but {len(references)} references")
    if len(predictions) == 0:
        raise TomdsError("there are no predictions to score")
    scores = [score_summary(*pair) for pair in zip(predictions, references, strict=True)]
    return {name: fmean(score[name] for score in scores) for name in ROUGE_TYPES}


def score_summary(prediction: str, references: str | Sequence[str]) -> dict[str, float]:
    """One summary's scores from 0 to 1, averaged over its references."""
    references = [references] if isinstance(references, str) else references
    if references is None or len(references) == 0:
        raise TomdsError("each prediction needs at least one reference")
    for text in (prediction, *references):
        if not isinstance(text, str):
            raise TomdsError(f"predictions and references must be strings, not {type(text).__name__}")
    scores = [_score_pair(prediction, reference) for reference in references]
    return {name: fmean(score[name] for score in scores) for name in ROUGE_TYPES}


def rouge_n(prediction: str, references: Sequence[str], n: int) -> float:
    """ROUGE-N alone, which is far cheaper than the whole family."""
    scorer = RougeScorer([f"rouge{n}"], tokenizer=UnicodeTokenizer())
    return fmean(scorer.score(reference, prediction)[f"rouge{n}"].fmeasure for reference in references)


def _score_pair(prediction: str, reference: str) -> dict[str, float]:
    scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], tokenizer=UnicodeTokenizer())
    scores = scorer.score("\n".join(split_sentences(reference)), "\n".join(split_sentences(prediction)))
    written, wanted = tokenize(prediction), tokenize(reference)
    written_units, wanted_units = _skip_units(written), _skip_units(wanted)
    return {name: float(score.fmeasure) for name, score in scores.items()} | {
        "rougeL": _f1(LCSseq.similarity(written, wanted), len(written), len(wanted)),  # the same LCS, compiled
        "rougeSU4": _f1((written_units & wanted_units).total(), written_units.total(), wanted_units.total()),
    }


def _skip_units(tokens: list[str]) -> Counter[tuple[str, ...]]:
    """Skip-bigrams and unigrams as ROUGE-1.5.5 counts them with `-2 4 -u`: the last token is not a unigram."""
    units: Counter[tuple[str, ...]] = Counter((token,) for token in tokens[:-1])
    for distance in range(1, MAX_SKIP + 2):
        units.update(zip(tokens, tokens[distance:], strict=False))
    return units


def _f1(hits: int, written: int, wanted: int) -> float:
    return 2 * hits / (written + wanted) if hits else 0.0
