"""What the training commands share."""

import argparse
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

from transformers import set_seed

from tomds.data.examples import Example
from tomds.evaluation.data import load_examples
from tomds.hub.deltas import save_delta
from tomds.hub.encoders import KINDS, model_file
from tomds.runtime.text_model import TextModel
from tomds.training.examples import DataFile

SUMMARY_FILES = "files with topic, documents and summaries; FILE:N takes N of its clusters"
CITED_FILES = f"{SUMMARY_FILES}. Or files of cited summaries, as in hub/labels"


def parse_arguments(description: str | None, data: str, epochs: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", nargs="+", help=data)
    parser.add_argument("--output", type=Path, required=True, help="the safetensors file for the trained weights")
    parser.add_argument("--install", type=Path, metavar="FOLDER", help="also put the result in this model folder")
    parser.add_argument("--sources", nargs="+", default=(), help="files with the documents that cited summaries name")
    parser.add_argument("--epochs", type=int, default=epochs, help="default: %(default)s")
    arguments = parser.parse_args()
    if arguments.install and not (arguments.install / "config.json").is_file():
        parser.error(f"{arguments.install} is not a model folder")
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    set_seed(0)
    return arguments


def examples_by_cluster(file: str) -> list[list[Example]]:
    """The clusters of `FILE`, or a seeded sample of N for `FILE:N`, each with all its topics."""
    source = DataFile.parse(file, None, None, "train")
    clusters: dict[Sequence[str], list[Example]] = {}
    for example in load_examples(source.name):
        clusters.setdefault(tuple(example.texts), []).append(example)
    sample = list(clusters.values())
    random.Random(0).shuffle(sample)
    return sample[: source.cap]


def save(model: TextModel, arguments: argparse.Namespace) -> None:
    save_delta(model, arguments.output)
    if arguments.install:
        name = next((part for part, kind in KINDS.items() if isinstance(model, kind)), "ranker").removesuffix("_file")
        shutil.copyfile(model_file(type(model), arguments.output), arguments.install / f"{name}.safetensors")
