"""A small training loop for models whose examples are trees and ragged lists, not padded batches."""

import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

Batch = TypeVar("Batch")


def fit(
    model: nn.Module,
    epochs: Sequence[Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    *,
    learning_rate: float,
    report: Callable[[], dict[str, float]] = dict,
) -> None:
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, learning_rate, fused=True)
    steps = sum(map(len, epochs))
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 20, steps)
    for epoch, batches in enumerate(epochs, 1):
        model.train()
        total = 0.0
        for batch in batches:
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
