"""Reads raters' files back into the reports."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from tomds.errors import TomdsError
from tomds.evaluation.diagnostics import Scores, percent
from tomds.evaluation.rating.key import Key
from tomds.evaluation.rating.rubric import LOWEST_GOOD, SCALE
from tomds.evaluation.report import Report

LINE_FORMAT = "ITEM LETTER RATING FALSE_SENTENCES"
_MOST_NAMED = 10

Slot = tuple[str, str]
"""A summary on the sheet: its item and its letter."""


class Rating(NamedTuple):
    grade: int
    false_sentences: int


def rated_reports(key: Key, files: Sequence[Path]) -> dict[str, Report]:
    """The key's reports, with the mean of each summary's ratings among its scores.

    A file may hold any of the items, but together they must hold all.
    """
    ratings: dict[Slot, list[Rating]] = defaultdict(list)
    for file in files:
        for slot, rating in read_ratings(file, key).items():
            ratings[slot].append(rating)
    rated = {item for item, _ in ratings}
    if missing := [item for item in key.items if item not in rated]:
        raise TomdsError(f"no file rates {len(missing)} of the {len(key.items)} items: {_some(missing)}")
    reports = {
        dataset: replace(report, systems={system: list(rows) for system, rows in report.systems.items()})
        for dataset, report in key.reports.items()
    }
    for item, place in key.items.items():
        for system, letter in place.letters.items():
            rows, scores = reports[place.dataset].systems[system], _scores(ratings[item, letter])
            row = rows[place.index]
            rows[place.index] = replace(row, scores=row.scores | scores, own_scores=row.own_scores | scores)
    return reports


def read_ratings(file: Path, key: Key) -> dict[Slot, Rating]:
    """One rater's lines. An item must be rated whole, or systems would be compared across different raters."""
    ratings: dict[Slot, Rating] = {}
    for number, line in enumerate(file.read_text(encoding="utf-8-sig", errors="replace").splitlines(), 1):
        if fields := line.partition("#")[0].split():
            try:
                slot, rating = _parse(fields, key)
                if slot in ratings:
                    raise TomdsError(f"{' '.join(slot)} is rated twice; give each rater a file of their own")
            except TomdsError as error:
                raise TomdsError(f"{file}, line {number}: {error}") from None
            ratings[slot] = rating
    if not ratings:
        raise TomdsError(f"{file} holds no ratings; each line is {LINE_FORMAT}")
    begun = dict.fromkeys(item for item, _ in ratings)
    slots = ((item, letter) for item in begun for letter in sorted(set(key.items[item].letters.values())))
    if missing := [" ".join(slot) for slot in slots if slot not in ratings]:
        raise TomdsError(f"{file} rates only some summaries of an item; it lacks {_some(missing)}")
    return ratings


def _parse(fields: list[str], key: Key) -> tuple[Slot, Rating]:
    if len(fields) != len(LINE_FORMAT.split()):
        raise TomdsError(f"expected {LINE_FORMAT}, such as '{next(iter(key.items))} A 4 0'")
    item, letter, grade, false_sentences = fields[0].lower(), fields[1].upper(), fields[2], fields[3]
    if item not in key.items:
        first, last = next(iter(key.items)), next(reversed(key.items))
        raise TomdsError(f"there is no item {item!r}; the sheet of this key has {first} to {last}")
    if letter not in (letters := sorted(set(key.items[item].letters.values()))):
        raise TomdsError(f"item {item} has no summary {letter!r}, only {', '.join(letters)}")
    if grade not in map(str, SCALE):
        raise TomdsError(f"the rating must be a whole number from {min(SCALE)} to {max(SCALE)}, not {grade!r}")
    if not false_sentences.isdecimal() or len(false_sentences) > 4:
        raise TomdsError(f"the false sentences must be a count of 0 or more, not {false_sentences!r}")
    return (item, letter), Rating(int(grade), int(false_sentences))


def _scores(ratings: Iterable[Rating]) -> Scores:
    grades, false_counts = zip(*ratings, strict=True)
    return {
        "rating": fmean(grades),
        "rated_good": percent(grade >= LOWEST_GOOD for grade in grades),
        "with_false_sentence": percent(count > 0 for count in false_counts),
    }


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (", …" if len(names) > _MOST_NAMED else "")
