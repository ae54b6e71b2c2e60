"""Words as the ranker, the support check and the metrics all see them."""

from functools import lru_cache

import regex

WORD = regex.compile(r"\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]+", regex.V1)

STOP_WORDS = frozenset(
    """
    a about above after again against all also although am among an and any are aren as at be because been before being
    below between both but by can cannot could couldn d did didn do does doesn doing don down during each either else
    few for from further had hadn has hasn have haven having he her here hers herself him himself his how however i if
    in into is isn it its itself just ll m may me might more most much must my myself neither no nor not now of off on
    once only onto or other our ours ourselves out over own re s same shall she should shouldn since so some such t than
    that the their theirs them themselves then there these they this those though through thus to too under until up
    upon us ve very was wasn we were weren what when where whether which while who whom whose why will with within
    without would wouldn yet you your yours yourself yourselves
    """.split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits, in any script."""
    return WORD.findall(text.lower())


def content_words(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def count_words(text: str) -> int:
    """Length in the unit of `max_words`."""
    return len(text.split())


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Strip inflection only, so that "closed" meets "closes" but "general" stays apart from "generate"."""
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for suffix in ("ing", "ed", "e"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            word = word.removesuffix(suffix)
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word
