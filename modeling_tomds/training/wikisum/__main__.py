"""Turn a release of WikiSum into train.parquet, validation.parquet and test.parquet."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from tomds.errors import TomdsError
from tomds.training.wikisum.building import build_wikisum
from tomds.training.wikisum.releases import READERS


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tomds.training.wikisum", description=__doc__)
    parser.add_argument("release", choices=READERS)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--output_dir", type=Path, required=True)
    parser.add_argument("--vocabulary", help="the subword file of tensor2tensor, or the SentencePiece model")
    parser.add_argument("--untitled", action="store_true", help="hiersumm, graphsum: src[0] is not the title")
    parser.add_argument("--num_proc", type=int, help="files to read at once")
    parser.add_argument("--cache_dir", help="default: the cache of `datasets`")
    options = vars(parser.parse_args(argv))
    folder = options.pop("output_dir")
    try:
        splits = build_wikisum(**options)
    except TomdsError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    folder.mkdir(parents=True, exist_ok=True)
    for name, split in splits.items():
        split.to_parquet(folder / f"{name}.parquet")
        print(f"{folder / name}.parquet: {len(split):,} examples")
    return 0


if __name__ == "__main__":
    sys.exit(main())
