"""A small training loop for models whose examples are trees and ragged lists, not padded batches."""

import random
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

from tomds.training.hardware import cpu_has_bfloat16

Batch = TypeVar("Batch")
Item = TypeVar("Item")

_ROUND = 200  # batches between two reports


def in_batches(items: Sequence[Item], size: Callable[[Item], int], room: int) -> list[list[Item]]:
    """Shuffled batches of items that are alike in size, and together within `room`."""
    batches: list[list[Item]] = []
    for item in sorted(random.sample(items, len(items)), key=size):
        if not batches or (len(batches[-1]) + 1) * size(item) > room:
            batches.append([])
        batches[-1].append(item)
    return random.sample(batches, len(batches))


def in_rounds(batches: Sequence[Batch]) -> list[Sequence[Batch]]:
    return [batches[start : start + _ROUND] for start in range(0, len(batches), _ROUND)]


def fit(
    model: nn.Module,
    epochs: Sequence[Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    *,
    learning_rate: float,
    report: Callable[[], dict[str, float]] = dict,
    mixed: bool = False,
) -> None:
    """`mixed` uses bfloat16 where the CPU has it."""
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, learning_rate, fused=True)
    steps = sum(map(len, epochs))
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 20, steps)
    for epoch, batches in enumerate(epochs, 1):
        model.train()
        total = 0.0
        for batch in batches:
            with torch.autocast("cpu", torch.bfloat16, enabled=mixed and cpu_has_bfloat16()):
                value = loss(batch)
            value.backward()
            nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            total += value.item()
        model.eval()
        figures = {"loss": total / len(batches), **report()}
        print(f"epoch {epoch}:", ", ".join(f"{name} {value:.3f}" for name, value in figures.items()), file=sys.stderr)
