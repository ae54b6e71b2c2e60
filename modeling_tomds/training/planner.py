"""Tuning a sentence writer's planner on users' references: what they cite, what they open with and what they join."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tomds.selection.ranker import SentenceRanker
from tomds.selection.selector import Selector
from tomds.summary.alignment import aligned
from tomds.summary.reader import Reader, Reading
from tomds.text.topic import Topic
from tomds.tokenization_tomds import TomdsTokenizer
from tomds.training.corpus import Corpus
from tomds.training.examples import documents_of
from tomds.training.reader.citations import Citations
from tomds.training.reader.planner import PlannerExample, planner_example, train_outline

logger = logging.getLogger(__name__)

_MOST_ROWS = 256
_LEARNING_RATE = 3e-4  # a fifth of that with which it was trained


def tune_planner(tokenizer: TomdsTokenizer, corpus: Corpus, epochs: int, folder: Path) -> None:
    """Gives the tokenizer a new selector file in `folder`. References cannot teach it what to refuse, so that stays.

    A model that writes whole summaries keeps its planner, whose choices it has just learned to read.
    """
    reader = tokenizer.reader
    if not (tokenizer.sentence_task and isinstance(ranker := reader.ranker, SentenceRanker)):
        return
    examples = [example for row in corpus.sample(_MOST_ROWS) if (example := _example(reader, ranker, row))]
    logger.info("Tuning the planner on %d references.", len(examples))
    if examples:
        selector = Selector.load(reader.files.selector_file, "float32")
        train_outline(selector.planner.requires_grad_(True), examples, epochs, _LEARNING_RATE)
        tokenizer.selector_file = str(folder.absolute() / "selector.safetensors")
        selector.save(tokenizer.selector_file)


def _example(reader: Reader, ranker: SentenceRanker, row: Mapping[str, Any]) -> PlannerExample | None:
    """None if the row's first reference cites nothing that the planner gets to see."""
    documents, topic = documents_of(row), Topic.parse(json.loads(row["topic"]))
    cluster = reader.cluster(documents)
    claims = aligned(row["summaries"][0], Reading("ok", topic, documents, cluster), reader.checker)
    if not (groups := [list(claim.rows) for claim in claims]):
        return None
    cited = np.isin(np.arange(len(cluster.sentences)), sum(groups, [])).astype(float)
    item = Citations(row["id"], cluster, topic, cited, groups, is_written=True)
    example = planner_example(reader.selector, ranker, item)
    return example if example.cited.any() else None
