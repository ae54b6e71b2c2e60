from collections.abc import Sequence

from tomds.evaluation.baselines.abstractive import Abstractive, Brief
from tomds.evaluation.baselines.engine import Engine, TransformersEngine

# Bounds on tokens written per word allowed, so that BART is not beaten on length alone.
SHORTEST, LONGEST = 0.92, 1.25


def token_bounds(max_words: int) -> tuple[int, int]:
    longest = min(round(LONGEST * max_words), Engine.longest_output)
    return min(round(SHORTEST * max_words), longest), longest


class Bart(Abstractive):
    """bart-large-cnn (Lewis et al. 2020) on the start of the cluster."""

    def __init__(self, engine: Engine | None = None) -> None:
        self.engine = engine or TransformersEngine()
        self.tokenizer = self.engine.tokenizer

    def encode(self, briefs: Sequence[Brief]) -> list[list[int]]:
        return self.engine.encode([" ".join(brief.passages) for brief in briefs], self.input_tokens)

    def write(self, briefs: Sequence[Brief], max_words: int) -> list[str]:
        return self.engine.decode(self.engine.generate(self.encode(briefs), *token_bounds(max_words)))
