"""Training the planner on what the selector, which stays as it is, makes of each topic."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from tomds.selection.planner import Candidates, Planner
from tomds.selection.ranker import SentenceRanker, Shortlist
from tomds.selection.selector import Selector
from tomds.training.reader.citations import Citations
from tomds.training.reader.loop import fit

_BATCH = 8
_COST_OF_REFUSING = 3.0  # a topic that has an answer, against that of answering one that has none


class PlannerExample(NamedTuple):
    candidates: Candidates
    cited: Tensor
    opens: Tensor
    together: Tensor  # [sentences, sentences]
    leans_on: Tensor | None  # the same, if that was labelled
    is_answered: bool
    is_written: bool
    is_marked: bool
    is_held_out: bool


def planner_example(selector: Selector, ranker: SentenceRanker, item: Citations) -> PlannerExample:
    if item.seen is None:
        shortlist = ranker.shortlist(item.cluster, item.topic)
    else:
        whole = ranker.every_sentence(item.cluster, item.topic)
        shortlist = Shortlist(item.seen, whole.features[item.seen], whole.match)
    candidates = selector.candidates(item.cluster, item.topic.text, shortlist)
    members = torch.from_numpy(np.array([np.isin(candidates.rows, group) for group in item.groups or [[]]])).float()
    cited = torch.tensor(item.worth[candidates.rows], dtype=torch.float32)
    leans_on = None
    if item.structure:
        antecedents = np.array([item.structure.antecedents.get(row, -1) for row in candidates.rows])
        leans_on = torch.from_numpy(antecedents[:, None] == candidates.rows).float()
    flags = bool(item.groups), item.is_written, item.is_marked, item.is_held_out
    return PlannerExample(candidates, cited, members[0], (members.T @ members).clamp(max=1), leans_on, *flags)


def train_planner(planner: Planner, examples: Sequence[PlannerExample], epochs: int = 3) -> None:
    train_outline(planner, examples, epochs, learning_rate=1.5e-3)
    train_refusal(planner, examples)


def train_outline(planner: Planner, examples: Sequence[PlannerExample], epochs: int, learning_rate: float) -> None:
    answered = [example for example in examples if example.is_answered]
    rounds = [random.sample(answered, len(answered)) for _ in range(epochs)]
    batches = [[order[start : start + _BATCH] for start in range(0, len(order), _BATCH)] for order in rounds]
    fit(
        planner,
        batches,
        lambda batch: torch.stack([_loss(planner, each) for each in batch]).mean(),
        learning_rate=learning_rate,
    )


def train_refusal(planner: Planner, examples: Sequence[PlannerExample]) -> None:
    """From the clusters that the selector has not seen, since it is too sure of the others."""
    unseen = [example for example in examples if example.is_held_out] or examples
    features = torch.stack([example.candidates.topic_features for example in unseen])
    wanted = torch.tensor([[float(example.is_answered)] for example in unseen])
    weights = 1 + (_COST_OF_REFUSING - 1) * wanted

    def loss(_: None) -> Tensor:
        errors = cross_entropy(planner.answered(features), wanted, weights, reduction="sum")
        return (errors + planner.answered.weight.square().sum() / 2) / len(wanted)

    fit(planner.answered, [[None] * 1000], loss, learning_rate=5e-2)


def _loss(planner: Planner, example: PlannerExample) -> Tensor:
    outline = planner(example.candidates)
    total = cross_entropy(outline.cited, example.cited, reduction="sum")
    total += 0.5 * cross_entropy(outline.opens, example.opens, example.cited, reduction="sum")
    from_cited = (example.cited[:, None] > 0.9) * (1 - torch.eye(len(example.cited)))
    if example.is_marked:
        needs, weights = example.together, from_cited
        if example.leans_on is not None:  # an antecedent can do without the sentence that leans on it
            needs = (needs * from_cited * (1 - example.leans_on.T)).maximum(example.leans_on)
            weights = from_cited.maximum(example.cited[:, None] * (1 - torch.eye(len(needs))))
        total += cross_entropy(outline.needs, needs, weights, reduction="sum")
    elif example.is_written:
        # What a writer said apart did not need the other. What it joined may or may not have.
        total += 0.3 * cross_entropy(
            outline.needs, example.together, from_cited * (1 - example.together), reduction="sum"
        )
        total += 0.5 * cross_entropy(outline.joins, example.together, from_cited * example.cited, reduction="sum")
    return total / 4
