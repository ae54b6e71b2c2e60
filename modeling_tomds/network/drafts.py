"""Greedy decoding that checks a run of source tokens in each step.

A decoder step is bound by memory, so it costs little more for ten tokens than for one, and summaries copy long runs
from their sources. A drafted token is kept only if greedy search would have chosen it.
"""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor
from transformers import LogitsProcessor

_LONGEST_MATCH = 16
# The longer the summary has followed a text, the further it is likely to go on following it.
_DRAFT_LENGTHS = (0, 5, 9, 13, 17, 21)
_SURE_MATCH = 3


class _Follower:
    def __init__(self, text: list[int]) -> None:
        self.text = text
        self.places: dict[int, list[int]] = {}
        for place, token in enumerate(text):
            self.places.setdefault(token, []).append(place)

    def follow(self, written: list[int]) -> tuple[int, list[int]]:
        """How far the summary's ending matches the text, and what comes next; among equal matches, the nearest."""
        matches = [(self._match(written, place), place) for place in self.places.get(written[-1], ())]
        length, place = max(matches, key=lambda match: (match[0], -abs(match[1] - len(written))), default=(0, 0))
        return length, self.text[place + 1 : place + 1 + _DRAFT_LENGTHS[min(length, len(_DRAFT_LENGTHS) - 1)]]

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


class DraftGuide(LogitsProcessor):
    """Favours the next token of each input's draft, which the model overrules where it is sure of another.

    Left alone, greedy search keeps any clause that is less than half likely to go, and now and then skips a sentence.
    """

    def __init__(self, drafts: list[list[int]], bonus: float) -> None:
        self.followers, self.bonus = [_Follower(draft) for draft in drafts], bonus

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        scores, beams = scores.clone(), len(input_ids) // len(self.followers)
        for row, written in enumerate(input_ids.tolist()):
            length, following = self.followers[row // beams].follow(written)
            if following and length >= _SURE_MATCH:
                scores[row, following[0]] += self.bonus
        return scores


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
