"""Score summarizers on a dataset that has reference summaries."""

import argparse
import json
from pathlib import Path

from tomds.app.options import add_dataset_arguments, add_max_words_argument, positive
from tomds.app.page_file import check_page_path, write_page
from tomds.app.scoring_options import add_cache_argument, add_scoring_arguments, scoring_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_max_words_argument(parser)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON instead of tables")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a report with the summaries")
    add_cache_argument(parser)
    rows = add_dataset_arguments(parser)
    rows.add_argument("--summary-column", metavar="NAME", help="holds its references (default: summaries or summary)")
    rows.add_argument("--limit", type=positive, metavar="K", help="use only the first K rows")
    add_scoring_arguments(parser, systems="tomds,random,lead,lexrank,topline")


def run(args: argparse.Namespace) -> int:
    from tomds.data.examples import Columns
    from tomds.evaluation.data import load_examples
    from tomds.evaluation.page import render_html
    from tomds.evaluation.scoring import evaluate
    from tomds.evaluation.tables import tables

    if args.html:
        check_page_path(args.html, [args.data])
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
        write_page(args.html, render_html(report, Path(args.data).name, args.against))
    return 0
