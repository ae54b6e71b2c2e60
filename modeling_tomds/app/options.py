"""Command-line options that several commands share. Declaring them imports nothing heavy."""

import argparse


def add_max_words_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--max-words", type=positive, default=120, metavar="N", help="the most words in a summary (default: 120)"
    )


def add_dataset_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Returns the group of options about rows, for a command to add its own."""
    parser.add_argument("data", metavar="DATA", help="a JSON Lines, JSON, CSV or Parquet file, or a Hub dataset")
    rows = parser.add_argument_group("rows")
    rows.add_argument("--split", help="of a Hub dataset (default: validation, dev or test, else the first)")
    for field in ("documents", "topic", "id"):
        rows.add_argument(f"--{field}-column", metavar="NAME", help=f"holds a row's {field} (default: {field})")
    return rows


def names(text: str) -> list[str]:
    if not (found := [name.strip() for name in text.split(",") if name.strip()]):
        raise argparse.ArgumentTypeError("needs at least one name")
    return found


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of 1 or more, not {text!r}")
    return int(text)
