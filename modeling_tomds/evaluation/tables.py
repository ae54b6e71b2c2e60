"""Lays figures out as tables, for the terminal, Markdown and HTML alike."""

from dataclasses import dataclass
from typing import Any

from tomds.evaluation.diagnostics import ORIGINS
from tomds.evaluation.report import DECIDING, Figures
from tomds.evaluation.standings import describe_standing
from tomds.evaluation.systems import CEILING

ROUGE_HEADINGS = {"rouge1": "R-1", "rouge2": "R-2", "rougeL": "R-L", "rougeLsum": "R-Lsum", "rougeSU4": "R-SU4"}
MAIN_ROUGES = ("rouge1", "rouge2", "rougeLsum")
ABSENT = "–"

# measure: (heading, decimals)
_QUALITY = {kind: (heading, 1) for kind, heading in ROUGE_HEADINGS.items()} | {
    "novel": ("Novel %", 1),
    "novel_numbers": ("Novel numbers %", 1),
    "entailed": ("Entailed %", 1),
    "steering": ("Steering %", 0),
}
_RATINGS = {
    "rating": ("Rating, 1 to 5", 2),
    "rated_good": ("Rated 4 or 5 %", 0),
    "with_false_sentence": ("With a false sentence %", 0),
}
_ORIGINS = {origin: (f"{origin.capitalize()} %", 0) for origin in ORIGINS}
_STYLE = {
    "words": ("Words", 0),
    "copied": ("Copied %", 0),
    "ed": ("ED", 1),
    "ed_per_word": ("ED/w", 2),
    "repetition": ("Repeats %", 1),
    "seconds": ("Seconds", 2),
    "cpu_seconds": ("CPU s", 2),
}


@dataclass(frozen=True)
class Table:
    """The first column names the row; the others hold figures."""

    title: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        """Padded, so that it reads as well in a terminal."""
        lines = [[cell.replace("|", r"\|") for cell in line] for line in (self.header, *self.rows)]
        first, *others = (max(3, *map(len, column)) for column in zip(*lines, strict=True))
        lines.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
        padded = ([name.ljust(first), *map(str.rjust, cells, others)] for name, *cells in lines)
        return "\n".join([self.title, "", *(f"| {' | '.join(line)} |" for line in padded)])


def render_text(overview: dict[str, Any]) -> str:
    """The report for a terminal."""
    found = tables(overview["systems"], overview["against"])
    return "\n\n".join(["\n".join([describe_run(overview), *findings(overview)]), *(t.markdown() for t in found)])


def describe_run(overview: dict[str, Any]) -> str:
    limits = dict.fromkeys([overview["lowest_max_words"], overview["max_words"]])
    return f"Examples: {overview['examples']}. Words allowed: {' to '.join(map(str, limits))}."


def findings(overview: dict[str, Any]) -> list[str]:
    """In words, which system is best and which cannot be told apart from it."""
    found = [describe_standing(DECIDING[kind], standing) for kind, standing in overview["standings"].items()]
    if found and CEILING in overview["systems"]:
        found.append(f"The {CEILING} does not compete, since it looks at the references.")
    return found


def tables(figures: Figures, against: str) -> list[Table]:
    """Every table that has something to show."""
    found = [
        *_ratings(figures, against),
        _measures("Content and faithfulness", figures, _QUALITY),
        _measures("Style and cost", figures, _STYLE),
        _measures("Origin of the sentences", _having("quoted", figures), _ORIGINS),
        _advances(figures),
        _differences(figures, against),
    ]
    return [table for table in found if table.rows]


def format_difference(difference: dict[str, float], decimals: int = 1) -> str:
    mean, low, high = (f"{difference[key]:+z.{decimals}f}" for key in ("mean", "low", "high"))
    return f"{mean} [{low}, {high}]"


def _having(measure: str, figures: Figures) -> Figures:
    return {name: row for name, row in figures.items() if row.get(measure) is not None}


def _ratings(figures: Figures, against: str) -> list[Table]:
    header, means, differences = ["System", *(heading for heading, _ in _RATINGS.values())], [], []
    for name, row in _having("rating", figures).items():
        means.append([name, *(_with_interval(row, key, decimals) for key, (_, decimals) in _RATINGS.items())])
        if name != against:
            gaps = (format_difference(row["differences"][key], decimals) for key, (_, decimals) in _RATINGS.items())
            differences.append([name, *gaps])
    return [
        Table("Blind rating, with 95% intervals", header, means),
        Table(f"Rating's difference from {against}, with its 95% paired bootstrap interval", header, differences),
    ]


def _with_interval(row: dict[str, Any], key: str, decimals: int) -> str:
    return "{} [{}, {}]".format(*(_number(value, decimals) for value in (row[key], *row["intervals"][key])))


def _measures(title: str, figures: Figures, columns: dict[str, tuple[str, int]]) -> Table:
    shown = {key: column for key, column in columns.items() if any(row[key] is not None for row in figures.values())}
    rows = [[name, *(_number(row[key], shown[key][1]) for key in shown)] for name, row in figures.items()]
    return Table(title, ["System", *(heading for heading, _ in shown.values())], rows)


def _advances(figures: Figures) -> Table:
    rows = [
        [name, *(_number(row["advance"][kind], 0) for kind in MAIN_ROUGES)]
        for name, row in figures.items()
        if "advance" in row
    ]
    return Table("Advance from random sentences (0%) to the Topline (100%)", _main_header(), rows)


def _differences(figures: Figures, against: str) -> Table:
    rows = [
        [name, *(format_difference(row["differences"][kind]) for kind in MAIN_ROUGES)]
        for name, row in figures.items()
        if name != against
    ]
    return Table(f"Difference from {against}, with its 95% paired bootstrap interval", _main_header(), rows)


def _main_header() -> list[str]:
    return ["System", *(ROUGE_HEADINGS[kind] for kind in MAIN_ROUGES)]


def _number(value: float | None, decimals: int) -> str:
    return ABSENT if value is None else f"{value:z.{decimals}f}"
