"""Score summarizers on a dataset that has reference summaries."""

import argparse
import json
from pathlib import Path

from tomds.errors import TomdsError
from tomds.evaluation.options import add_cache_argument, add_scoring_arguments, positive, scoring_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a JSON Lines, JSON, CSV or Parquet file, or a Hub dataset")
    parser.add_argument(
        "--max-words", type=positive, default=120, metavar="N", help="the most words in a summary (default: 120)"
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON instead of tables")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a report with the summaries")
    add_cache_argument(parser)
    rows = parser.add_argument_group("rows")
    rows.add_argument("--limit", type=positive, metavar="K", help="use only the first K rows")
    rows.add_argument("--split", help="of a Hub dataset (default: validation, dev or test, else the first)")
    for field in ("documents", "topic", "id"):
        rows.add_argument(f"--{field}-column", metavar="NAME", help=f"holds a row's {field} (default: {field})")
    rows.add_argument("--summary-column", metavar="NAME", help="holds its references (default: summaries or summary)")
    add_scoring_arguments(parser, systems="tomds,random,lead,lexrank,topline")


def run(args: argparse.Namespace) -> int:
    from tomds.evaluation.data import Columns, load_examples
    from tomds.evaluation.page import render_html
    from tomds.evaluation.scoring import evaluate
    from tomds.evaluation.tables import tables

    if args.html and (args.html.is_dir() or not args.html.parent.is_dir()):
        raise TomdsError(f"{args.html}: the report needs a file name in a folder that exists")
    columns = Columns(args.documents_column, args.summary_column, args.topic_column, args.id_column)
    examples = load_examples(args.data, split=args.split, columns=columns, limit=args.limit)
    report = evaluate(examples, args.systems, max_words=args.max_words, **scoring_options(args))
    overview = report.to_dict(args.against)
    if args.json:
        print(json.dumps(overview, indent=2))
    else:
        print(f"Examples: {len(examples)}. Words allowed: {args.max_words}.")
        for table in tables(overview["systems"], overview["against"]):
            print(f"\n{table.markdown()}")
    if args.html:
        page = render_html(report, Path(args.data).name, args.against)
        args.html.write_text(page, encoding="utf-8", errors="replace")
    return 0
