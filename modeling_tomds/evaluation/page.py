"""One self-contained page: a chart, the tables, and the summaries side by side."""

from itertools import zip_longest
from typing import Any

from tomds.data.templates import render_template
from tomds.evaluation.diagnostics import summary_sentences
from tomds.evaluation.report import Figures, Report, ScoredSummary
from tomds.evaluation.systems import CEILING, FLOOR
from tomds.evaluation.tables import MAIN_ROUGES, ROUGE_HEADINGS, describe_run, findings, tables
from tomds.text.topic import Topic


def render_html(report: Report, title: str = "Evaluation", against: str | None = None) -> str:
    overview = report.to_dict(against)
    examples = [
        {
            "example": example,
            "topic": Topic.parse(example.topic).text,
            "max_words": max_words,
            "summaries": {name: _summary(rows[index]) for name, rows in report.systems.items()},
        }
        for index, (example, max_words) in enumerate(zip(report.examples, report.limits, strict=True))
    ]
    return render_template(
        __package__,
        "report.html",
        title=title,
        run=describe_run(overview),
        findings=findings(overview),
        charts=[_chart(overview["systems"], kind) for kind in MAIN_ROUGES],
        tables=tables(overview["systems"], overview["against"]),
        examples=examples,
    )


def _chart(figures: Figures, kind: str) -> dict[str, Any]:
    """Places are percentages of an axis that spans all the intervals."""
    ends = [end for row in figures.values() for end in row["intervals"][kind]]
    start, span = min(ends), max(ends) - min(ends)

    def place(score: float) -> float:
        return round(3 + 94 * (score - start) / span, 2) if span else 50

    marks = [
        {
            "name": name,
            "score": row[kind],
            "place": place(row[kind]),
            "interval": [place(end) for end in row["intervals"][kind]],
            "is_bound": name in (FLOOR, CEILING),
        }
        for name, row in sorted(figures.items(), key=lambda item: -item[1][kind])
    ]
    band = sorted(mark["place"] for mark in marks if mark["is_bound"])
    return {"heading": ROUGE_HEADINGS[kind], "marks": marks, "band": band if len(band) == 2 else None}


def _summary(scored: ScoredSummary) -> dict[str, Any]:
    texts = [sentence["text"] for sentence in summary_sentences(scored.result)]
    sentences = list(zip_longest(texts, scored.verdicts or []))
    status = scored.result.get("status", "ok")
    return {"sentences": sentences, "scores": scored.own_scores, "draws": scored.draws, "status": status}
