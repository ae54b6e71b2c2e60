"""Greedy decoding that checks a run of source tokens in each step.

A decoder step is bound by memory, so it costs little more for ten tokens than for one, and summaries copy long runs
from their sources. A drafted token is kept only if greedy search would have chosen it.
"""

from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor

_LONGEST_MATCH = 16
# The longer the summary has followed its source, the further it is likely to go on following it.
_DRAFT_LENGTHS = (0, 5, 9, 13, 17, 21)
_TOKENS_A_STEP = 80  # over all rows; with more, a step is no longer bound by memory

Step = Callable[[Tensor, Tensor, Tensor], Tensor]
"""From tokens, their positions and a mask over the cache and them, to logits. It first cuts the cache to the mask."""


class CopyDrafter:
    def __init__(self, source: list[int]) -> None:
        self.source = source
        self.places: dict[int, list[int]] = {}
        for place, token in enumerate(source):
            self.places.setdefault(token, []).append(place)

    def draft(self, written: list[int]) -> list[int]:
        """What follows the longest match of the summary's ending; among equal matches, the nearest."""
        matches = [(self._match(written, place), place) for place in self.places.get(written[-1], ())]
        length, place = max(matches, key=lambda match: (match[0], -abs(match[1] - len(written))), default=(0, 0))
        return self.source[place + 1 : place + 1 + _DRAFT_LENGTHS[min(length, len(_DRAFT_LENGTHS) - 1)]]

    def _match(self, written: list[int], place: int) -> int:
        limit = min(_LONGEST_MATCH, len(written), place + 1)
        return next((back for back in range(limit) if written[-1 - back] != self.source[place - back]), limit)


def drafted_greedy(
    prompts: Tensor,
    drafters: Sequence[CopyDrafter],
    step: Step,
    keep: Callable[[Tensor], None],
    process: Callable[[Tensor, Tensor], Tensor],
    is_done: Callable[[Tensor], bool],
    max_length: int,
) -> Iterator[list[list[int]]]:
    """Yield all rows' sequences whenever one of them grows.

    Rows keep drafts of different lengths, so what one rejects stays in the cache, hidden by the mask. A row that is
    done leaves the batch, and `keep` is told the places of those that stay.
    """
    sequences, unread = prompts.tolist(), prompts.shape[1]
    mask, going = prompts.new_ones(len(prompts), 0), list(range(len(prompts)))
    while going:
        room = min(max(_TOKENS_A_STEP // len(going), 4), max_length - max(len(sequences[row]) for row in going) - 1)
        drafts = [drafters[row].draft(sequences[row])[: max(room, 0)] for row in going]
        tokens = prompts.new_zeros(len(going), unread + max(map(len, drafts)))
        starts, kept = torch.zeros_like(tokens[:, :1]), torch.zeros_like(tokens)
        for index, (row, draft) in enumerate(zip(going, drafts, strict=True)):
            tokens[index, : unread + len(draft)] = tokens.new_tensor(sequences[row][-unread:] + draft)
            starts[index] = len(sequences[row]) - unread
        steps = torch.arange(tokens.shape[1], device=tokens.device)
        logits = step(tokens, starts + steps, torch.cat([mask, torch.ones_like(tokens)], 1))
        staying = []
        for index, (row, draft) in enumerate(zip(going, drafts, strict=True)):
            for place, drafted in enumerate([*draft, None], unread - 1):
                sequence, scores = sequences[row], logits[index, place][None].float()
                sequence.append(int(process(prompts.new_tensor([sequence]), scores).argmax()))
                kept[index, : place + 1] = 1
                yield sequences
                if is_done(prompts.new_tensor([sequence])):
                    break
                if sequence[-1] != drafted:
                    staying.append(index)
                    break
        mask, unread = torch.cat([mask, kept[:, : int(kept.sum(1).max())]], 1)[staying], 1
        if 0 < len(staying) < len(going):
            keep(prompts.new_tensor(staying))
        going = [going[index] for index in staying]
