"""Per-example scores, and the figures drawn from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from tomds.data.examples import Example
from tomds.evaluation.bootstrap import bootstrap_interval
from tomds.evaluation.diagnostics import Scores, mean, percent
from tomds.evaluation.rouge import ROUGE_TYPES
from tomds.evaluation.systems import CEILING, FLOOR, check_among
from tomds.evaluation.topline import advance
from tomds.result import Result

Figures = dict[str, dict[str, Any]]
"""Each system's figures by name."""


@dataclass
class Scored:
    """What a system wrote for one example (its first draw), and how good that is."""

    result: Result
    scores: Scores
    verdicts: list[bool] | None = None  # one a sentence, if it was judged


@dataclass(frozen=True)
class Report:
    examples: list[Example]
    max_words: int
    systems: dict[str, list[Scored]]

    def to_dict(self, against: str | None = None) -> dict[str, Any]:
        """What `tomds evaluate --json` prints. Systems are compared with `against`, or else with the first."""
        against = against or next(iter(self.systems))
        overview = {"examples": len(self.examples), "max_words": self.max_words, "against": against}
        return overview | {"systems": figures([self], against)}


def figures(reports: Sequence[Report], against: str) -> Figures:
    """Means, intervals and advances over one or more datasets, each weighted equally."""
    names = list(reports[0].systems)
    check_among(names, [against])
    table: Figures = {name: _means([report.systems[name] for report in reports]) for name in names}
    for name, row in table.items():
        row["intervals"] = {kind: list(bootstrap_interval(_values(reports, name, kind))) for kind in ROUGE_TYPES}
        if name != against:
            row["differences"] = {kind: _difference(reports, name, against, kind) for kind in ROUGE_TYPES}
        if FLOOR in table and CEILING in table:
            row["advance"] = {
                kind: advance(row[kind], table[FLOOR][kind], table[CEILING][kind]) for kind in ROUGE_TYPES
            }
    return table


def _means(datasets: list[list[Scored]]) -> dict[str, Any]:
    measures = datasets[0][0].scores
    means = {name: mean(mean(row.scores[name] for row in rows) for rows in datasets) for name in measures}
    verdicts = [[verdict for row in rows for verdict in row.verdicts or ()] for rows in datasets]
    return means | {"entailed": mean(map(percent, verdicts)), "judged_sentences": sum(map(len, verdicts))}


def _values(reports: Sequence[Report], name: str, kind: str) -> list[list[float]]:
    return [[row.scores[kind] or 0.0 for row in report.systems[name]] for report in reports]


def _difference(reports: Sequence[Report], name: str, against: str, kind: str) -> dict[str, float]:
    gaps = [
        [ours - theirs for ours, theirs in zip(*dataset, strict=True)]
        for dataset in zip(_values(reports, name, kind), _values(reports, against, kind), strict=True)
    ]
    low, high = bootstrap_interval(gaps)
    return {"mean": fmean(map(fmean, gaps)), "low": low, "high": high}
