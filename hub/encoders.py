"""The models that read and check: small encoders from the Hub, with what we trained on top."""

from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from tomds.discourse.parser import DiscourseParser
from tomds.hub.cache import cached_folder, digest, loading
from tomds.hub.deltas import WEIGHTS, apply_delta
from tomds.runtime.deberta import DebertaTextModel
from tomds.runtime.text_model import TextModel
from tomds.selection.lstm_ranker import LstmRanker
from tomds.selection.ranker import SentenceRanker
from tomds.selection.selector import Selector
from tomds.summary.checker import Checker
from tomds.summary.reader import ReaderFiles

Model = TypeVar("Model", bound=TextModel)


class Recipe(NamedTuple):
    encoder: str
    revision: str  # the commit that the delta was trained on
    layers: int  # how many of its lowest layers are kept
    delta: Path


_MINILM_L6 = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_MINILM_L12 = "sentence-transformers/all-MiniLM-L12-v2", "a50ef00143b4d5391434df20ae11632588ac25be"
_RERANKER = "mixedbread-ai/mxbai-rerank-xsmall-v1", "b5c6e9da73abc3711f593f705371cdbe9e0fe422"
_NLI = "cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"
RECIPES: dict[type[TextModel], Recipe] = {
    SentenceRanker: Recipe(*_MINILM_L6, 6, WEIGHTS / "ranker.safetensors"),
    Selector: Recipe(*_RERANKER, 12, WEIGHTS / "selector.safetensors"),
    LstmRanker: Recipe(*_MINILM_L6, 0, WEIGHTS / "lstm_ranker.safetensors"),
    DiscourseParser: Recipe(*_MINILM_L12, 6, WEIGHTS / "parser.safetensors"),
    Checker: Recipe(*_NLI, 12, WEIGHTS / "checker.safetensors"),
}
KINDS: dict[str, type[TextModel]] = dict(
    zip(ReaderFiles._fields, (SentenceRanker, Selector, DiscourseParser, Checker), strict=True)
)
_SIZES = ("vocab_size", "hidden_size", "num_attention_heads", "intermediate_size", "max_position_embeddings")


def untrained(kind: type[Model]) -> Model:
    """New heads on the frozen, pretrained encoder."""
    name, revision, layers, _ = RECIPES[kind]
    with loading(name):
        loader = AutoModelForSequenceClassification if issubclass(kind, DebertaTextModel) else AutoModel
        whole = loader.from_pretrained(name, revision=revision, use_safetensors=True, dtype=torch.float32)
    # The DeBERTa models' vocabularies differ only in how they are spelled out, so one tokenizer serves them all.
    name, revision = _NLI if issubclass(kind, DebertaTextModel) else (name, revision)
    with loading(name):
        vocabulary = AutoTokenizer.from_pretrained(name, revision=revision).backend_tokenizer.to_str()
    encoder = whole.base_model
    config = {size: getattr(encoder.config, size) for size in _SIZES}
    # Attention dropout would cost the fused attention kernel in training.
    model = kind({**config, "num_hidden_layers": layers, "attention_probs_dropout_prob": 0.0}, vocabulary)
    pretrained = encoder.state_dict()
    model.encoder.load_state_dict({name: pretrained[name] for name in model.encoder.state_dict()})
    model.encoder.requires_grad_(False)
    if isinstance(model, Checker):
        model.pooler[0].load_state_dict(whole.pooler.dense.state_dict())
        for head in (model.support_head, model.comparison_head):
            head.load_state_dict(whole.classifier.state_dict())
    return model


def model_file(kind: type[TextModel], delta: Path | None = None) -> Path:
    """The self-contained file that a model folder carries, from the shipped weights or from another `delta`."""
    weights = delta or RECIPES[kind].delta

    def build(folder: Path) -> None:
        model = untrained(kind)
        apply_delta(model, weights)
        model.save(folder / weights.name)

    return next(cached_folder(f"{kind.__name__}-{digest(weights)}", build).glob("*.safetensors"))


@cache
def shipped_file(part: str) -> str:
    """The package's model for one field of `ReaderFiles`."""
    return str(model_file(KINDS[part]))
