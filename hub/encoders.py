"""The rankers and the parser: small encoders from the Hub, with what we trained on top."""

import json
from pathlib import Path
from typing import NamedTuple, TypeVar

from transformers import AutoModel, AutoTokenizer

from tomds.discourse.parser import DiscourseParser
from tomds.hub.cache import cached_folder, digest, loading
from tomds.hub.deltas import WEIGHTS, apply_delta
from tomds.runtime.text_model import TextModel
from tomds.selection.lstm_ranker import LstmRanker
from tomds.selection.ranker import SentenceRanker

Model = TypeVar("Model", bound=TextModel)


class Recipe(NamedTuple):
    encoder: str
    revision: str  # the commit that the delta was trained on
    layers: int  # how many of its lowest layers are kept
    delta: Path


_MINILM_L6 = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_MINILM_L12 = "sentence-transformers/all-MiniLM-L12-v2", "a50ef00143b4d5391434df20ae11632588ac25be"
RECIPES: dict[type[TextModel], Recipe] = {
    SentenceRanker: Recipe(*_MINILM_L6, 6, WEIGHTS / "ranker.safetensors"),
    LstmRanker: Recipe(*_MINILM_L6, 0, WEIGHTS / "lstm_ranker.safetensors"),
    DiscourseParser: Recipe(*_MINILM_L12, 6, WEIGHTS / "parser.safetensors"),
}
GLOSSES = WEIGHTS / "glosses.json"
_SIZES = ("vocab_size", "hidden_size", "num_attention_heads", "intermediate_size", "max_position_embeddings")


def untrained(kind: type[Model]) -> Model:
    """New heads on the frozen, pretrained encoder."""
    name, revision, layers, _ = RECIPES[kind]
    with loading(name):
        encoder = AutoModel.from_pretrained(name, revision=revision, use_safetensors=True)
        vocabulary = AutoTokenizer.from_pretrained(name, revision=revision).backend_tokenizer.to_str()
    config = {size: getattr(encoder.config, size) for size in _SIZES}
    if kind is SentenceRanker:
        config["glosses"] = json.loads(GLOSSES.read_text(encoding="utf-8"))
    # Attention dropout would cost the fused attention kernel in training.
    model = kind({**config, "num_hidden_layers": layers, "attention_probs_dropout_prob": 0.0}, vocabulary)
    pretrained = encoder.state_dict()
    model.encoder.load_state_dict({name: pretrained[name] for name in model.encoder.state_dict()})
    model.encoder.requires_grad_(False)
    return model


def model_file(kind: type[TextModel], delta: Path | None = None) -> Path:
    """The self-contained file that a model folder carries, from the shipped weights or from another `delta`."""
    weights = delta or RECIPES[kind].delta

    def build(folder: Path) -> None:
        model = untrained(kind)
        apply_delta(model, weights)
        model.save(folder / weights.name)

    return next(cached_folder(f"{kind.__name__}-{digest(weights, GLOSSES)}", build).glob("*.safetensors"))
