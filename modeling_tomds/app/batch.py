"""Summarize many clusters into a JSON Lines file, going on where an earlier run stopped."""

import argparse
import hashlib
import json
import logging
import os
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from tomds.app.options import add_dataset_arguments
from tomds.app.summarizer import Summarizer, add_summarizer_arguments, load_summarizer
from tomds.app.terminal import print_error
from tomds.errors import TomdsError
from tomds.evaluation.baselines import is_baseline
from tomds.result import Result

if TYPE_CHECKING:
    from tomds.data.examples import Example

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_arguments(parser)
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="gets one line of JSON a row")
    add_summarizer_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from tomds.app.results import ResultFile

    fingerprints = {number: _fingerprint(row, args) for number, row in _rows(args)}
    if not fingerprints:
        raise TomdsError(f"{args.data}: holds no rows")
    results = ResultFile(args.output, fingerprints)
    # `accelerate launch` and `torchrun` set these. The processes share only the file, so none waits for another.
    rank, processes = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))

    summarizer = None
    with tqdm(total=len(fingerprints), initial=len(results), unit="row", disable=rank > 0) as progress:
        for number, row in _rows(args):
            if (number - 1) % processes != rank or number in results:
                continue
            if isinstance(row, TomdsError):
                result = _failure(None, str(row))
            else:
                summarizer = summarizer or load_summarizer(args.model, args.precision, _device(args))
                result = _summarize(summarizer, row, args.max_words, f"{args.data}, row {number}")
            results.add(number, result)
            if "error" in result:
                logger.warning("%s", result["error"])
            progress.update(len(results) - progress.n)

    # A launcher kills all its processes when one fails, so only the last to finish may report failure.
    if len(results) == len(fingerprints) and results.failures:
        print_error(f'{results.failures:,} of {len(results):,} rows failed; see status "error" in {args.output}')
        return 1
    return 0


def _rows(args: argparse.Namespace) -> Iterator[tuple[int, "Example | TomdsError"]]:
    from tomds.data.examples import Columns, iter_rows

    columns = Columns(documents=args.documents_column, topic=args.topic_column, id=args.id_column)
    return enumerate(iter_rows(args.data, split=args.split, columns=columns, need_summaries=False), 1)


def _fingerprint(row: "Example | TomdsError", args: argparse.Namespace) -> str:
    """Tells a result for this row and these settings from any other."""
    content = str(row) if isinstance(row, TomdsError) else asdict(row)
    model = os.path.normpath(args.model) if args.model else None
    return hashlib.sha256(json.dumps([content, model, args.max_words]).encode()).hexdigest()[:16]


def _device(args: argparse.Namespace) -> str | None:
    """Under a launcher, each process takes a GPU of its own."""
    if args.device or is_baseline(args.model or "") or "LOCAL_RANK" not in os.environ:
        return args.device
    import torch

    gpus = torch.cuda.device_count()
    return f"cuda:{int(os.environ['LOCAL_RANK']) % gpus}" if gpus else None


def _summarize(summarizer: Summarizer, row: "Example", max_words: int, place: str) -> Result:
    try:
        return {"id": row.id, **summarizer.summarize(row.documents, row.topic, max_words)}
    except TomdsError as error:
        return _failure(row.id, f"{place}: {error}")
    except Exception as error:  # such as running out of memory: one row must not block all that follow it
        return {**_failure(row.id, f"{place}: {type(error).__name__}: {error}"), "retry": True}


def _failure(identifier: str | None, message: str) -> Result:
    return {"id": identifier, "summary_text": "", "status": "error", "sentences": [], "coverage": [], "error": message}
