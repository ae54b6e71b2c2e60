"""The options that `tomds evaluate` and the benchmarks share. Declaring them imports nothing heavy."""

import argparse
from pathlib import Path
from typing import Any

from tomds.app.options import names, positive
from tomds.evaluation.baselines import BASELINES
from tomds.evaluation.cache import Cache
from tomds.evaluation.pretrained import NLI_MODEL


def add_cache_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        help="keeps predictions, scores and verdicts (default: a folder in the Hugging Face cache)",
    )


def add_scoring_arguments(parser: argparse.ArgumentParser, systems: str) -> None:
    group = parser.add_argument_group("systems")
    group.add_argument(
        "--systems",
        type=names,
        default=systems,
        metavar="A,B",
        help="tomds or a model's folder or Hub id, each with an optional :wording, :facts or :off; "
        f"{', '.join(BASELINES)} or topline; or NAME=FILE.json for ready-made summaries (default: {systems})",
    )
    group.add_argument("--against", metavar="A", help="the system to compare the others with (default: the first)")
    group.add_argument("--refresh", type=names, default=(), metavar="A,B", help="run these again, even if cached")
    group = parser.add_argument_group("faithfulness", "Any of these has an NLI model judge each sentence. It is slow.")
    group.add_argument("--judge", action="store_true", help="judge every system on every example")
    group.add_argument("--judge-systems", type=names, metavar="A,B", help="judge only these")
    group.add_argument("--judge-limit", type=positive, metavar="K", help="judge only a dataset's first K examples")
    group.add_argument("--judge-model", metavar="MODEL", help=f"(default: {NLI_MODEL})")


def add_rating_arguments(parser: argparse.ArgumentParser, part_words: int | None = None) -> None:
    group = parser.add_argument_group("blind rating")
    steps = group.add_mutually_exclusive_group()
    steps.add_argument(
        "--sheet",
        type=Path,
        metavar="DIR",
        help="write a sheet for raters into a new folder, and its key beside that as DIR.key.json",
    )
    steps.add_argument(
        "--ratings",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="read raters' files back; give the sheet's key in place of the data, and no system runs",
    )
    group.add_argument(
        "--part-words",
        type=positive,
        default=part_words,
        metavar="N",
        help=f"split the text sheet into parts of at most N words (default: {part_words or 'one part'})",
    )


def open_cache(args: argparse.Namespace) -> Cache:
    from huggingface_hub import cached_assets_path

    return Cache(args.cache or cached_assets_path("tomds", "evaluation"))


def scoring_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `evaluate` that these options set."""
    from tomds.evaluation.judge import Judge
    from tomds.evaluation.systems import check_among, system_label

    check_among(list(map(system_label, args.systems)), [args.against] if args.against else [])
    cache = open_cache(args)
    judging = args.judge or args.judge_systems or args.judge_limit or args.judge_model
    return {
        "cache": cache,
        "refresh": args.refresh,
        "judge": Judge(args.judge_model or NLI_MODEL, cache) if judging else None,
        "judge_systems": args.judge_systems,
        "judge_limit": args.judge_limit,
        "progress": True,
    }
