"""The blind rating's fixed panel: 6 seeded items from each of the six dev sets, and 36 everyday topics."""

import argparse
import json
import logging
import random
import sys
from dataclasses import replace
from pathlib import Path

from dev_panel import add_engine_argument, load_system
from panel import SETS, load_set

from tomds.app.scoring_options import add_cache_argument, add_rating_arguments, add_scoring_arguments, scoring_options
from tomds.data.examples import Example
from tomds.errors import TomdsError
from tomds.evaluation.page import render_html
from tomds.evaluation.rating.key import Key
from tomds.evaluation.rating.ratings import rated_reports
from tomds.evaluation.rating.sheet import check_sheet_folder, write_sheet
from tomds.evaluation.report import Report, figures, overview
from tomds.evaluation.scoring import evaluate
from tomds.evaluation.tables import Table, render_text

SIZES = dict.fromkeys(SETS, 6) | {"everyday": 36}
GROUPS = {"six sets": list(SETS), "everyday": ["everyday"]}
LONGEST = 150  # words; it caps a set's limit, while a row that has its own keeps it
PART_WORDS = 40_000
SYSTEMS = "tomds:wording,tomds:facts"


def panel_items(examples: list[Example], name: str, round_number: int) -> list[Example]:
    """A set's items, with `SET/ID` as their ids. No two rounds share one."""
    size, shuffled = SIZES[name], list(examples)
    if not 0 <= round_number < len(shuffled) // size:
        raise TomdsError(f"{name} has items for rounds 0 to {len(shuffled) // size - 1}, not for {round_number}")
    random.Random(f"rating {name}").shuffle(shuffled)
    return [
        replace(example, id=f"{name}/{example.id}", max_words=example.max_words or min(SETS[name], LONGEST))
        for example in shuffled[size * round_number : size * (round_number + 1)]
    ]


def run_panel(args: argparse.Namespace) -> dict[str, Report]:
    if args.sheet:
        check_sheet_folder(args.sheet)
    pools = {name: load_set(args.data, name) for name in SIZES}
    items = {name: panel_items(pool, name, args.round)[:: args.every] for name, pool in pools.items()}
    options, systems = scoring_options(args), [load_system(name, args.engine) for name in args.systems]
    reports = {name: evaluate(items[name], systems, steering_pool=pools[name], **options) for name in SIZES}
    if args.sheet:
        write_sheet(reports, args.sheet, args.part_words)
    return reports


def ratings_by_set(reports: dict[str, Report], against: str) -> Table:
    by_set = [figures([report], against) for report in reports.values()]
    rows = [[system, *(f"{each[system]['rating']:.2f}" for each in by_set)] for system in by_set[0]]
    return Table("Rating by set", ["System", *reports], rows)


def show(reports: dict[str, Report], args: argparse.Namespace) -> None:
    groups = {group: overview([reports[name] for name in names], args.against) for group, names in GROUPS.items()}
    if args.json:
        print(json.dumps(groups, indent=2))
    else:
        print("\n\n".join(f"# {group.capitalize()}\n\n{render_text(each)}" for group, each in groups.items()))
        if args.ratings:
            print(f"\n{ratings_by_set(reports, groups['everyday']['against']).markdown()}")
    if args.html:
        args.html.mkdir(parents=True, exist_ok=True)
        for name, report in reports.items():
            (args.html / f"{name}.html").write_text(render_html(report, name, args.against), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data", type=Path, help="the folder of NAME.dev.jsonl.gz files")
    source.add_argument("--key", type=Path, help="a sheet's key, for --ratings")
    parser.add_argument("--round", type=int, default=0, metavar="K", help="0 is the panel; others have fresh items")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth item, for a slow system")
    parser.add_argument("--json", action="store_true", help="print all figures as JSON instead of tables")
    parser.add_argument("--html", type=Path, metavar="DIR", help="also write a report for each set")
    add_cache_argument(parser)
    add_engine_argument(parser)
    add_scoring_arguments(parser, SYSTEMS)
    add_rating_arguments(parser, PART_WORDS)
    args = parser.parse_args()
    if bool(args.key) != bool(args.ratings):
        parser.error("--key and --ratings go together")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tomds").setLevel(logging.INFO)
    try:
        show(rated_reports(Key.load(args.key), args.ratings) if args.key else run_panel(args), args)
    except (TomdsError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
