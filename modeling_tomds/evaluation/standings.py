"""Which system is best, and which the data cannot tell from it."""

from collections.abc import Sequence
from typing import TypedDict

FEWEST_EXAMPLES = 6  # with fewer, one of two equal systems wins them all more than 5% of the time


class Standing(TypedDict):
    best: str
    level: list[str]  # cannot be told apart from the best
    behind: list[str]


def describe_standing(measure: str, standing: Standing) -> str:
    best, level, behind = standing["best"], _listed(standing["level"]), _listed(standing["behind"])
    if not level:
        return f"By {measure}, {best} is best: it is clearly ahead of {behind}."
    ahead = f" It is clearly ahead of {behind}." if behind else ""
    return f"By {measure}, {best} comes first, but these examples cannot tell it apart from {level}.{ahead}"


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
