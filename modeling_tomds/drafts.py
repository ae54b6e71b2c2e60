"""Greedy decoding that checks a run of source tokens in each step.

A decoder step is bound by memory, so it costs little more for ten tokens than for one, and summaries copy long runs
from their sources. A drafted token is kept only if greedy search would have chosen it.
"""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor

_LONGEST_MATCH = 6
# The longer the summary has followed a text, the further it is likely to go on following it.
_DRAFT_LENGTHS = (0, 5, 9, 13, 17, 21, 21)


class _Follower:
    def __init__(self, text: list[int]) -> None:
        self.text = text
        self.cursor = 0
        self.places: dict[int, list[int]] = {}
        for place, token in enumerate(text):
            self.places.setdefault(token, []).append(place)

    def follow(self, written: list[int]) -> tuple[int, list[int]]:
        """How far the summary's ending matches the text, and what comes next; among equal matches, the next along."""
        matches = [(self._match(written, place), place) for place in self.places.get(written[-1], ())]
        if not matches:
            return 0, []
        length, self.cursor = max(matches, key=lambda match: (match[0], match[1] >= self.cursor, -match[1]))
        return length, self.text[self.cursor + 1 : self.cursor + 1 + _DRAFT_LENGTHS[length]]

    def _match(self, written: list[int], place: int) -> int:
        limit = min(_LONGEST_MATCH, len(written), place + 1)
        whole = _LONGEST_MATCH if len(written) == place + 1 else limit  # both may have only just begun
        return next((back for back in range(limit) if written[-1 - back] != self.text[place - back]), whole)


class CopyDrafter:
    """Drafts from whichever text the summary is following, or else from the first that does as well."""

    def __init__(self, *texts: list[int]) -> None:
        self.followers = [_Follower(text) for text in texts]

    def draft(self, written: list[int]) -> list[int]:
        return max((follower.follow(written) for follower in self.followers), key=lambda found: found[0])[1]


def drafted_greedy(
    prompt: Tensor,
    drafter: CopyDrafter,
    step: Callable[[Tensor, int], Tensor],
    process: Callable[[Tensor, Tensor], Tensor],
    max_length: int,
) -> Iterator[Tensor]:
    """Yield the sequence, one token longer each time.

    `step(tokens, kept)` cuts the cache back to `kept` tokens, then gives the logits after each of `tokens`.
    """
    sequence, kept = prompt, 0
    while True:
        draft = drafter.draft(sequence[0].tolist())[: max(max_length - sequence.shape[1] - 1, 0)]
        logits = step(torch.cat([sequence[:, kept:], sequence.new_tensor([draft])], 1), kept)
        for row, drafted in zip(logits[0, -len(draft) - 1 :], [*draft, None], strict=True):
            token = process(sequence, row[None].float()).argmax(-1, keepdim=True)
            kept, sequence = sequence.shape[1], torch.cat([sequence, token], 1)
            yield sequence
            if int(token) != drafted:
                break
