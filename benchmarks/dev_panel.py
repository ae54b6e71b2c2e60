"""Scores systems on a seeded sample of the six dev sets, each weighted equally, and prints Markdown tables."""

import argparse
import json
import sys
from pathlib import Path

from panel import SETS, add_panel_arguments, load_set, sample
from peers import PEERS, peer_system
from variants import VARIANTS, variant_system

from tomds.app.scoring_options import add_cache_argument, add_scoring_arguments, scoring_options
from tomds.errors import TomdsError
from tomds.evaluation.baselines import is_baseline
from tomds.evaluation.page import render_html
from tomds.evaluation.predictions import System
from tomds.evaluation.report import Figures, Report, figures, overview
from tomds.evaluation.scoring import evaluate
from tomds.evaluation.systems import named_system
from tomds.evaluation.tables import MAIN_ROUGES, Table, format_difference, render_text

SYSTEMS = "rerank-bart,tomds,bart,random,lead,coverage,lexrank,textrank,centroid,topline"


def add_engine_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--engine",
        choices=("ctranslate2", "transformers"),
        default="ctranslate2",
        help="generates for the BART baselines (default: %(default)s)",
    )


def load_system(name: str, engine: str) -> System:
    if name in VARIANTS:
        return variant_system(name)
    return peer_system(name) if is_baseline(name, PEERS) and engine == "ctranslate2" else named_system(name)


def run_panel(args: argparse.Namespace) -> dict[str, Report]:
    options = scoring_options(args)
    systems = [load_system(name, args.engine) for name in args.systems]
    reports = {}
    for name in args.sets:
        print(f"{name}:", file=sys.stderr)
        examples, pool = sample(args.data, name, args.size, args.seed), load_set(args.data, name)
        reports[name] = evaluate(examples, systems, max_words=SETS[name], steering_pool=pool, **options)
    return reports


def tables_by_set(by_set: dict[str, Figures], systems: list[str], against: str) -> list[Table]:
    scores = [
        [name, *(" / ".join(f"{rows[name][kind]:.1f}" for kind in MAIN_ROUGES) for rows in by_set.values())]
        for name in systems
    ]
    differences = [
        [name, *(format_difference(rows[name]["differences"]["rouge1"]) for rows in by_set.values())]
        for name in systems
        if name != against
    ]
    return [
        Table("ROUGE-1 / 2 / Lsum by set", ["System", *by_set], scores),
        Table(f"ROUGE-1 difference from {against} by set, with its 95% interval", ["System", *by_set], differences),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser)
    add_cache_argument(parser)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS), help="(default: all)")
    add_engine_argument(parser)
    parser.add_argument("--json", action="store_true", help="print all figures as JSON instead of tables")
    parser.add_argument("--html", type=Path, metavar="DIR", help="also write a report for each set")
    add_scoring_arguments(parser, SYSTEMS)
    args = parser.parse_args()
    try:
        reports = run_panel(args)
    except TomdsError as error:
        sys.exit(str(error))

    overall = overview(list(reports.values()), args.against)
    against = overall["against"]
    by_set = {name: figures([report], against) for name, report in reports.items()}
    if args.json:
        print(json.dumps(overall | {"sets": by_set}, indent=2))
    else:
        print(f"Seed {args.seed}. {render_text(overall)}")
        for table in tables_by_set(by_set, list(overall["systems"]), against):
            print(f"\n{table.markdown()}")
    if args.html:
        args.html.mkdir(parents=True, exist_ok=True)
        for name, report in reports.items():
            (args.html / f"{name}.html").write_text(render_html(report, name, against), encoding="utf-8")


if __name__ == "__main__":
    main()
