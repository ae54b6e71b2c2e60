"""Score summarizers on a dataset that has reference summaries, and have people rate them blind."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from tomds.app.options import add_dataset_arguments, names, positive
from tomds.app.page_file import check_page_path, write_page
from tomds.app.scoring_options import add_cache_argument, add_rating_arguments, add_scoring_arguments, scoring_options
from tomds.errors import TomdsError

if TYPE_CHECKING:
    from tomds.evaluation.report import Report

SYSTEMS = "tomds,random,lead,lexrank,topline"
_FIXED_BY_THE_SHEET = ("max_words", "limit", "refresh", "judge", "judge_systems", "judge_limit", "judge_model")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--max-words",
        type=positive,
        metavar="N",
        help="the most words in a summary, unless a row's own max_words is lower (default: the row's own, or 120)",
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON instead of tables")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a report with the summaries")
    add_cache_argument(parser)
    rows = add_dataset_arguments(parser)
    rows.add_argument("--summary-column", metavar="NAME", help="holds its references (default: summaries or summary)")
    rows.add_argument("--limit", type=positive, metavar="K", help="use only the first K rows")
    add_scoring_arguments(parser, SYSTEMS)
    add_rating_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from tomds.evaluation.page import render_html
    from tomds.evaluation.rating.sheet import check_sheet_folder, write_sheet
    from tomds.evaluation.tables import render_text

    if args.html:
        check_page_path(args.html, [args.data, *(args.ratings or ())])
    if args.sheet:
        check_sheet_folder(args.sheet)
        if args.html and args.html.resolve().is_relative_to(args.sheet.resolve()):
            raise TomdsError(f"{args.html} would show raters who wrote what; give --html a path outside {args.sheet}")
    elif args.part_words:
        raise TomdsError("--part-words splits a sheet; add --sheet DIR")
    title, report = _rated(args) if args.ratings else _scored(args)
    if args.sheet:
        write_sheet({title: report}, args.sheet, args.part_words)
    overview = report.to_dict(args.against)
    print(json.dumps(overview, indent=2) if args.json else render_text(overview))
    if args.html:
        write_page(args.html, render_html(report, title, args.against))
    return 0


def _scored(args: argparse.Namespace) -> tuple[str, "Report"]:
    from tomds.data.examples import Columns
    from tomds.evaluation.data import load_examples
    from tomds.evaluation.scoring import evaluate

    columns = Columns(args.documents_column, args.summary_column, args.topic_column, args.id_column)
    examples = load_examples(args.data, split=args.split, columns=columns, limit=args.limit)
    return Path(args.data).name, evaluate(examples, args.systems, max_words=args.max_words, **scoring_options(args))


def _rated(args: argparse.Namespace) -> tuple[str, "Report"]:
    from tomds.evaluation.rating.key import Key
    from tomds.evaluation.rating.ratings import rated_reports

    key = Key.load(Path(args.data))
    given = [name for name in _FIXED_BY_THE_SHEET if getattr(args, name)]
    if given := given + ["systems"] * (args.systems != names(SYSTEMS)):
        raise TomdsError(f"--{given[0].replace('_', '-')} was fixed when the sheet was written; leave it out here")
    if len(key.reports) > 1:
        raise TomdsError(f"{args.data} spans several datasets; read it back with the script that wrote it")
    return rated_reports(key, args.ratings).popitem()
