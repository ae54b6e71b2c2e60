"""Shuffles the summaries, and remembers whose each one is."""

import json
import random
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from tomds.data.examples import Example
from tomds.errors import TomdsError
from tomds.evaluation.report import Report, ScoredSummary
from tomds.text.documents import Document

FORMAT = "tomds rating key 1"


@dataclass(frozen=True)
class Placement:
    """Which example an item of the sheet is, and which letter each system has in it."""

    dataset: str
    index: int
    letters: dict[str, str]


@dataclass(frozen=True)
class Key:
    """It holds the reports too, so ratings always meet the summaries that were rated, and no system runs again."""

    reports: dict[str, Report]
    items: dict[str, Placement]  # by the item's name, in the sheet's order

    @classmethod
    def shuffle(cls, reports: Mapping[str, Report]) -> "Key":
        """The same summaries give the same sheet. Items' names start with a mark that tells it from other sheets."""
        places = [(dataset, index) for dataset, report in reports.items() for index in range(len(report.examples))]
        summaries = {(dataset, index): summaries_of(reports[dataset], index) for dataset, index in places}
        content = [[report.examples for report in reports.values()], list(summaries.values())]
        digest = sha256(json.dumps(content, default=asdict).encode()).hexdigest()
        mark, generator = digest[:4], random.Random(digest)
        generator.shuffle(places)
        placements = (Placement(*place, _letters(summaries[place], generator)) for place in places)
        return cls(dict(reports), {f"{mark}-{number}": each for number, each in enumerate(placements, 1)})

    def save(self, file: Path) -> None:
        file.write_text(json.dumps({"format": FORMAT, **asdict(self)}), encoding="utf-8")

    @classmethod
    def load(cls, file: Path) -> "Key":
        try:
            saved = json.loads(file.read_bytes())
            if saved["format"] != FORMAT:
                raise ValueError(saved["format"])
            reports = {dataset: _report(**report) for dataset, report in saved["reports"].items()}
            return cls(reports, {name: Placement(**item) for name, item in saved["items"].items()})
        except (ValueError, LookupError, TypeError) as error:
            raise TomdsError(f"{file} is not the key of a rating sheet; `--sheet DIR` writes DIR.key.json") from error


def summaries_of(report: Report, index: int) -> dict[str, str]:
    return {system: rows[index].result["summary_text"].strip() for system, rows in report.systems.items()}


def _letters(summaries: dict[str, str], generator: random.Random) -> dict[str, str]:
    """Systems that wrote the same words share a letter."""
    wordings = {system: " ".join(text.split()) for system, text in summaries.items()}
    distinct = sorted(set(wordings.values()))
    generator.shuffle(distinct)
    letters = {text: ascii_uppercase[place % 26] * (place // 26 + 1) for place, text in enumerate(distinct)}
    return {system: letters[text] for system, text in wordings.items()}


def _report(examples: list[dict[str, Any]], max_words: int | None, systems: dict[str, list[dict[str, Any]]]) -> Report:
    for example in examples:
        example["documents"] = [each if isinstance(each, str) else Document(*each) for each in example["documents"]]
    scored = {name: [ScoredSummary(**row) for row in rows] for name, rows in systems.items()}
    return Report([Example(**example) for example in examples], max_words, scored)
