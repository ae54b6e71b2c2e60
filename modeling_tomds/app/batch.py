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
from tomds.app.results import Line, ResultFile
from tomds.app.summarizer import Summarizer, add_summarizer_arguments, check_summarizer_arguments, load_summarizer
from tomds.app.terminal import print_error
from tomds.errors import TomdsError
from tomds.evaluation.baselines import is_baseline
from tomds.result import build_result

if TYPE_CHECKING:
    from tomds.data.examples import Example

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_arguments(parser)
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="gets one line of JSON a row")
    add_summarizer_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_summarizer_arguments(args)
    model = _model_identity(args.model)
    fingerprints = {number: _fingerprint(row, model, args) for number, row in _rows(args)}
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
                summarizer = summarizer or load_summarizer(args.model, args.precision, _device(args), args.check)
                result = _summarize(summarizer, row, args, f"{args.data}, row {number}")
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


def _model_identity(model: str | None) -> str:
    if model is not None and is_baseline(model):
        return model
    from tomds.hub import model_identity

    return model_identity(model)


def _fingerprint(row: "Example | TomdsError", model: str, args: argparse.Namespace) -> str:
    """Tells a result for this row, this model and these settings from any other."""
    content = str(row) if isinstance(row, TomdsError) else [asdict(row), row.max_words or args.max_words]
    return hashlib.sha256(json.dumps([content, model, args.check, args.by_document]).encode()).hexdigest()[:16]


def _device(args: argparse.Namespace) -> str | None:
    """Under a launcher, each process takes a GPU of its own."""
    if args.device or is_baseline(args.model or "") or "LOCAL_RANK" not in os.environ:
        return args.device
    import torch

    gpus = torch.cuda.device_count()
    return f"cuda:{int(os.environ['LOCAL_RANK']) % gpus}" if gpus else None


def _summarize(summarizer: Summarizer, row: "Example", args: argparse.Namespace, place: str) -> Line:
    try:
        result = summarizer.summarize(row.documents, row.topic, row.max_words or args.max_words, args.by_document)
    except Exception as error:  # one row must not block all that follow it
        # The row was checked when it was read. Memory may have run out, or a part of the model failed to load.
        cause = error if isinstance(error, TomdsError) else f"{type(error).__name__}: {error}"
        return {**_failure(row.id, f"{place}: {cause}"), "retry": True}
    return {"id": row.id, **result}


def _failure(identifier: str | None, message: str) -> Line:
    return {"id": identifier, **build_result("no_text"), "status": "error", "error": message}
