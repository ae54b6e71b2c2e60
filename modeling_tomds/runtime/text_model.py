"""What the rankers, the selector, the parser and the checker share: a small encoder and its vocabulary."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any, Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BertConfig, BertModel, PreTrainedModel
from transformers.initialization import no_init_weights

from tomds.errors import TomdsError
from tomds.runtime.quantization import int8_is_fast, quantize

_BATCH_TOKENS = 1024


class TextModel(nn.Module):
    superseded: tuple[str, ...] = ()  # prefixes of weights in older files whose job another model has taken
    pad_to = 8

    def __init__(self, encoder_config: dict[str, Any], vocabulary: str) -> None:
        super().__init__()
        self.description = {"kind": type(self).__name__, "config": json.dumps(encoder_config), "vocabulary": vocabulary}
        sizes = {name: value for name, value in encoder_config.items() if name != "glosses"}  # format 1 has them
        self.encoder = self.build_encoder(sizes)
        self.width: int = self.encoder.config.hidden_size
        self.tokenizer = _tokenizer(vocabulary, self.encoder.config.max_position_embeddings)

    @staticmethod
    def build_encoder(sizes: dict[str, Any]) -> PreTrainedModel:
        return BertModel(BertConfig(**sizes), add_pooling_layer=False)

    @classmethod
    def load(cls, path: str | PathLike[str], precision: str = "auto") -> Self:
        """The saved model, ready for inference, as whichever subclass saved it. "float32" keeps int8 out."""
        kinds = {kind.__name__: kind for kind in cls._kinds()}
        try:
            with safe_open(path, "pt") as file:
                description = file.metadata() or {}
            with no_init_weights():
                model = kinds[description["kind"]](json.loads(description["config"]), description["vocabulary"])
            weights = {name: each for name, each in load_file(path).items() if not name.startswith(model.superseded)}
            model.load_state_dict(weights, assign=True)
        except (SafetensorError, KeyError, RuntimeError) as error:
            cause = " ".join(str(error).split())[:200]
            raise TomdsError(f"{path} is damaged, or is not the part of a model that it should be: {cause}") from error
        if precision == "auto":
            model.accelerate()
        model.widen()
        return model.eval().requires_grad_(False)

    @classmethod
    def _kinds(cls) -> list[type[Self]]:
        return [cls, *(kind for subclass in cls.__subclasses__() for kind in subclass._kinds())]

    def widen(self) -> None:
        """From the file's 16 bits to float32."""
        self.float()

    def save(self, path: str | PathLike[str]) -> None:
        save_file({name: weight.half() for name, weight in self.state_dict().items()}, path, self.description)

    def accelerate(self) -> None:
        """Run the encoder in int8 where that is faster. It can no longer be trained or saved."""
        if int8_is_fast():
            quantize(self.encoder)

    @cached_property
    def lexicon(self) -> frozenset[str]:
        return frozenset(self.tokenizer.get_vocab())

    def token_states(self, sequences: Sequence[list[int]]) -> list[Tensor]:
        """Each sequence's states, [tokens, width]."""
        states: dict[int, Tensor] = {}
        for length, batch in self._batches(sequences):
            ids = torch.tensor([sequences[index] + [0] * (length - len(sequences[index])) for index in batch])
            mask = torch.arange(length) < torch.tensor([len(sequences[index]) for index in batch])[:, None]
            output = self.encode_batch(ids, mask)
            states.update((index, row[: len(sequences[index])]) for index, row in zip(batch, output, strict=True))
        return [states[index] for index in range(len(sequences))]

    def encode_batch(self, ids: Tensor, mask: Tensor) -> Tensor:
        """What follows the first separator is the second text of a pair."""
        separators = ids.eq(self.tokenizer.token_to_id("[SEP]") or -1)
        segments = (separators.cumsum(1) > separators).long()
        return self.encoder(ids, attention_mask=mask[:, None, None, :], token_type_ids=segments).last_hidden_state

    def _batches(self, sequences: Sequence[list[int]]) -> Iterator[tuple[int, list[int]]]:
        """Padding depends on a sequence's own length alone, so its states do not depend on its company."""
        by_length: dict[int, list[int]] = {}
        for index, sequence in enumerate(sequences):
            by_length.setdefault(-(-len(sequence) // self.pad_to) * self.pad_to, []).append(index)
        for length, indices in by_length.items():
            size = max(1, _BATCH_TOKENS // length)
            for start in range(0, len(indices), size):
                yield length, indices[start : start + size]


@lru_cache(maxsize=4)
def _tokenizer(vocabulary: str, longest: int) -> Tokenizer:
    """Shared by the models that have one vocabulary, since DeBERTa's is slow to build and large."""
    tokenizer = Tokenizer.from_str(vocabulary)
    tokenizer.no_padding()
    tokenizer.enable_truncation(longest)
    tokenizer.encode_special_tokens = True
    return tokenizer
