"""Per-example scores, and the figures drawn from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from tomds.data.examples import Example
from tomds.evaluation.bootstrap import bootstrap_interval
from tomds.evaluation.diagnostics import Scores, mean, percent
from tomds.evaluation.predictions import Output, word_limit
from tomds.evaluation.rouge import ROUGE_TYPES
from tomds.evaluation.standings import FEWEST_EXAMPLES, Standing
from tomds.evaluation.systems import CEILING, FLOOR, check_among
from tomds.evaluation.topline import advance

RATING_MEASURES = ("rating", "rated_good", "with_false_sentence")
DECIDING = {"rating": "the blind rating", "rouge1": "ROUGE-1", "rouge2": "ROUGE-2"}

Figures = dict[str, dict[str, Any]]
"""Each system's figures by name."""


@dataclass
class ScoredSummary:
    """What a system wrote for one example, and how good that is."""

    result: Output  # its first draw
    own_scores: Scores  # of that draw
    scores: Scores  # of all draws together
    draws: int = 1
    verdicts: list[bool] | None = None  # one a sentence, if it was judged


@dataclass(frozen=True)
class Report:
    examples: list[Example]
    max_words: int | None
    systems: dict[str, list[ScoredSummary]]

    @property
    def limits(self) -> list[int]:
        return [word_limit(example, self.max_words) for example in self.examples]

    def to_dict(self, against: str | None = None) -> dict[str, Any]:
        return overview([self], against)


def overview(reports: Sequence[Report], against: str | None = None) -> dict[str, Any]:
    """What `tomds evaluate --json` prints. Systems are compared with `against`, or else with the first."""
    against = against or next(iter(reports[0].systems))
    limits = [limit for report in reports for limit in report.limits]
    return {
        "examples": len(limits),
        "max_words": max(limits),
        "lowest_max_words": min(limits),
        "against": against,
        "systems": figures(reports, against),
        "standings": standings(reports),
    }


def figures(reports: Sequence[Report], against: str) -> Figures:
    """Means, intervals and advances over one or more datasets, each weighted equally."""
    names = list(reports[0].systems)
    check_among(names, [against])
    table: Figures = {name: _means([report.systems[name] for report in reports]) for name in names}
    for name, row in table.items():
        kinds = [kind for kind in (*ROUGE_TYPES, *RATING_MEASURES) if kind in row]
        row["intervals"] = {kind: list(bootstrap_interval(_values(reports, name, kind))) for kind in kinds}
        if name != against:
            row["differences"] = {kind: _difference(reports, name, against, kind) for kind in kinds}
        if FLOOR in table and CEILING in table:
            row["advance"] = {
                kind: advance(row[kind], table[FLOOR][kind], table[CEILING][kind]) for kind in ROUGE_TYPES
            }
    return table


def standings(reports: Sequence[Report]) -> dict[str, Standing]:
    """For each deciding measure. The Topline sees the references, so it does not compete."""
    names = [name for name in reports[0].systems if name != CEILING]
    if len(names) < 2:
        return {}
    measured = reports[0].systems[names[0]][0].scores
    return {kind: _standing(reports, names, kind) for kind in DECIDING if kind in measured}


def _standing(reports: Sequence[Report], names: list[str], kind: str) -> Standing:
    best, *others = sorted(names, key=lambda name: -fmean(map(fmean, _values(reports, name, kind))))
    enough = sum(len(report.examples) for report in reports) >= FEWEST_EXAMPLES
    behind = [name for name in others if enough and _difference(reports, best, name, kind)["low"] > 0]
    return {"best": best, "level": [name for name in others if name not in behind], "behind": behind}


def _means(datasets: list[list[ScoredSummary]]) -> dict[str, Any]:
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
