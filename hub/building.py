"""The two ways to get a model: a warm start from BART, or the paper's from scratch."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import torch
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from tokenizers.processors import RobertaProcessing
from torch import Tensor, nn
from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration, GenerationConfig

from tomds.configuration import preset
from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.hub.cache import loading
from tomds.hub.encoders import KINDS, model_file
from tomds.modeling_tomds import TomdsForConditionalGeneration
from tomds.runtime.text_model import TextModel
from tomds.saving.origin import BASE_MODEL, pinned_revision
from tomds.selection.lstm_ranker import LstmRanker
from tomds.selection.ranker import SentenceRanker
from tomds.tokenization_tomds import TomdsTokenizer

Settings = Mapping[str, Any]
Built = tuple[TomdsForConditionalGeneration, TomdsTokenizer]

_SPECIAL_TOKENS = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
_TOKEN_IDS = ("bos_token_id", "pad_token_id", "eos_token_id", "decoder_start_token_id")
_FROM_BART = (
    "vocab_size", "d_model", "encoder_layers", "encoder_attention_heads", "encoder_ffn_dim", "decoder_layers",
    "decoder_attention_heads", "decoder_ffn_dim", "max_position_embeddings", "scale_embedding", "activation_function",
    "dropout", "init_std", "tie_word_embeddings", *_TOKEN_IDS,
)  # fmt: skip
_RENAMED = {"embed_tokens": "tokens", "embed_positions": "positions", "layernorm_embedding": "norm"}
_SILENT_AT_FIRST = re.compile(r"paragraph_ranks|(paragraph|topic)_attn\.out_proj")


def warm_start(bart: str | PathLike[str] = BASE_MODEL, tokenizer: Settings | None = None, **config: Any) -> Built:
    """A model that starts as the BART checkpoint: all that TOMDS adds begins as a no-op.

    `config` overrides `TomdsConfig`'s fields, and `tokenizer` those of `TomdsTokenizer`.
    """
    revision = pinned_revision(bart)
    with loading(bart):
        saved = BartConfig.get_config_dict(bart, revision=revision)[0]
        if (found := saved.get("model_type")) != "bart":
            raise TomdsError(f"a warm start needs a BART checkpoint, but {bart} is {found or 'not a model'}")
        saved.pop("force_bos_token_to_be_generated", None)  # it draws a warning, and is set below in today's form
        source = BartForConditionalGeneration.from_pretrained(
            bart, config=BartConfig(**saved), dtype=torch.float32, revision=revision
        )
        words = AutoTokenizer.from_pretrained(bart, revision=revision)
    settings = preset("warm-start")
    sizes = {name: getattr(source.config, name) for name in _FROM_BART}
    with torch.device("meta"):  # initialising BART's share would only waste time
        model = TomdsForConditionalGeneration(TomdsConfig(**{**sizes, **settings["model"], **config}))
    model.load_state_dict(_bart_weights(source), strict=False, assign=True)
    _initialize_additions(model)
    model.tie_weights()
    generation = {**settings["generation"], "forced_bos_token_id": source.config.bos_token_id}
    generation["max_length"] = min(generation["max_length"], sizes["max_position_embeddings"])
    model.generation_config = _generation_config(model.config, generation)
    options = {name: getattr(words, name) for name in _SPECIAL_TOKENS} | settings["tokenizer"]
    options |= {"model_max_length": sizes["max_position_embeddings"], **(tokenizer or {})}
    return model.eval(), _tokenizer(words.backend_tokenizer, SentenceRanker, options)


def warm_start_model(bart: str, **config: Any) -> TomdsForConditionalGeneration:
    """A warm start without its tokenizer, and so without building the models that it carries."""
    return warm_start(bart, dict.fromkeys(KINDS, ""), **config)[0]


def from_scratch(texts: Iterable[str], tokenizer: Settings | None = None, **config: Any) -> Built:
    """The untrained `paper` preset, with a byte-level BPE vocabulary learned from `texts`."""
    settings = preset("paper")
    config = {**settings["model"], **config}
    trained = ByteLevelBPETokenizer()
    size = config.get("vocab_size", TomdsConfig.vocab_size)
    trained.train_from_iterator(texts, size, special_tokens=list(_SPECIAL_TOKENS.values()), show_progress=False)
    backend = Tokenizer.from_str(trained.to_str())
    backend.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    model = TomdsForConditionalGeneration(TomdsConfig(**{**config, "vocab_size": backend.get_vocab_size()}))
    model.generation_config = _generation_config(model.config, settings["generation"])
    return model, _tokenizer(backend, LstmRanker, {**_SPECIAL_TOKENS, **settings["tokenizer"], **(tokenizer or {})})


def _bart_weights(bart: BartForConditionalGeneration) -> dict[str, Tensor]:
    weights = {"lm_head.bias": bart.final_logits_bias[0].clone()}
    for name, weight in bart.state_dict().items():
        name = name.removeprefix("model.")
        for old, new in _RENAMED.items():
            name = name.replace(old, f"embeddings.{new}")
        weights[name] = weight
    return weights


@torch.no_grad()
def _initialize_additions(model: TomdsForConditionalGeneration) -> None:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)  # the same checkpoint always gives the same model
        for name, module in model.named_modules():
            if any(weight.is_meta for weight in module.parameters(recurse=False)):
                model._init_weights(module.to_empty(device="cpu", recurse=False))
                if _SILENT_AT_FIRST.search(name):
                    nn.init.zeros_(module.weight)


def _generation_config(config: TomdsConfig, settings: Settings) -> GenerationConfig:
    return GenerationConfig(**{name: getattr(config, name) for name in _TOKEN_IDS}, **settings)


def _tokenizer(backend: Tokenizer, ranker: type[TextModel], options: Settings) -> TomdsTokenizer:
    files = KINDS | {"ranker_file": ranker}
    shipped: Settings = {name: str(model_file(kind)) for name, kind in files.items() if name not in options}
    return TomdsTokenizer(tokenizer_object=backend, **shipped, **options)
