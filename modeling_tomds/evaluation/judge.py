"""Asks an NLI model whether the sources entail each sentence of a summary."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from tomds.errors import TomdsError
from tomds.evaluation.cache import Cache
from tomds.evaluation.diagnostics import summary_sentences
from tomds.evaluation.predictions import Output
from tomds.evaluation.pretrained import NLI_MODEL
from tomds.evaluation.source_index import SourceIndex

if TYPE_CHECKING:
    from tomds.evaluation.pair_classifier import PairClassifier


class Judge:
    """The model is loaded only if the cache lacks a verdict."""

    def __init__(self, checkpoint: str = NLI_MODEL, cache: Cache | None = None) -> None:
        self.checkpoint, self.cache = checkpoint, cache or Cache()

    def __call__(self, result: Output, source: SourceIndex) -> list[bool]:
        """A verdict for each of the summary's sentences."""
        sentences = summary_sentences(result)
        return self.entails([(source.premise(s["text"], s.get("sources", ())), s["text"]) for s in sentences])

    def entails(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """Whether entailment is the top label for each `(premise, sentence)`."""
        if missing := [pair for pair in dict.fromkeys(pairs) if self.cache.get(self._key(pair)) is None]:
            for index, logits in self._classifier.logits(missing):
                self.cache.put(self._key(missing[index]), int(logits.argmax()) == self._entailment)
        return [self.cache.get(self._key(pair)) for pair in pairs]

    def _key(self, pair: tuple[str, str]) -> list[str]:
        return ["verdict", self.checkpoint, *pair]

    @cached_property
    def _classifier(self) -> "PairClassifier":
        from tomds.evaluation.pair_classifier import PairClassifier  # brings in PyTorch

        return PairClassifier(self.checkpoint)

    @cached_property
    def _entailment(self) -> int:
        for index, label in self._classifier.model.config.id2label.items():
            if label.lower() == "entailment":
                return index
        raise TomdsError(f"{self.checkpoint} cannot judge: it has no label named entailment")
