"""The dev panel: six sets, the length asked of each, and a seeded sample."""

import argparse
import random
from pathlib import Path

from tomds.app.options import positive
from tomds.data.examples import Example
from tomds.evaluation.data import load_examples

SETS: dict[str, int] = {"wiki": 150, "crowdrag": 300, "mediqa": 96, "squality": 270, "qmsum": 84, "aclsum": 27}
"""Each set's `max_words`."""


def load_set(data_dir: str | Path, name: str) -> list[Example]:
    """A whole set. Topic steering looks here for the other topics on a sampled example's sources."""
    return load_examples(Path(data_dir, f"{name}.dev.jsonl.gz"))


def sample(data_dir: str | Path, name: str, size: int = 40, seed: int = 0) -> list[Example]:
    """A smaller sample is a prefix of a larger one, so they share cached predictions."""
    examples = load_set(data_dir, name)
    random.Random(seed).shuffle(examples)
    return examples[:size]


def add_panel_arguments(parser: argparse.ArgumentParser, size: int = 40) -> None:
    parser.add_argument("--data", type=Path, required=True, help="the folder of NAME.dev.jsonl.gz files")
    parser.add_argument("--size", type=positive, default=size, help="examples a set (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample (default: %(default)s)")
