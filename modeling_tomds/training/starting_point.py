"""The model and tokenizer that a run starts from."""

import logging
from collections.abc import Iterable
from typing import TypeAlias

import torch
from peft import PeftModel
from transformers import GenerationConfig
from transformers.models.auto.tokenization_auto import get_tokenizer_config

from tomds.errors import TomdsError
from tomds.hub import default_model, from_scratch, warm_start
from tomds.hub.adapters import identify
from tomds.hub.building import Built
from tomds.hub.cache import loading
from tomds.modeling_tomds import TomdsForConditionalGeneration
from tomds.saving.adapters import Base, adapter_config, load_base
from tomds.saving.origin import model_type_of, pinned_revision
from tomds.summary.summarizer import CHECKS
from tomds.tokenization_tomds import TomdsTokenizer
from tomds.training.arguments import ModelArguments, Overrides
from tomds.training.freezing import check_modules, freeze_all_but
from tomds.training.lora import name_base, with_lora

logger = logging.getLogger(__name__)

Model: TypeAlias = TomdsForConditionalGeneration | PeftModel


def starting_point(
    arguments: ModelArguments, overrides: Overrides, texts: Iterable[str]
) -> tuple[Model, TomdsTokenizer]:
    """`texts` are read only to learn the vocabulary of a model built from scratch."""
    if arguments.from_scratch:
        overrides = overrides.for_task(None)
        model, tokenizer = from_scratch(texts, overrides.tokenizer, **overrides.model)
    else:
        name = arguments.model_name_or_path or default_model()
        with loading(name):
            overrides = overrides.for_task(
                get_tokenizer_config(name, revision=pinned_revision(name)).get("sentence_task")
            )
            model, tokenizer = _pretrained(name, overrides, arguments.use_peft)
    if model.config.support_check not in CHECKS:
        raise TomdsError(f"support_check must be one of {', '.join(CHECKS)}")
    if tokenizer.sentence_task:  # it is not taught to predict `<s>`
        model.generation_config.forced_bos_token_id = model.config.bos_token_id
    model.generation_config.update(**overrides.generation)
    try:
        model.generation_config.validate(strict=True)  # else the first checkpoint would fail to save
    except ValueError as error:
        raise TomdsError(" ".join(str(error).split())) from error
    check_modules(model, arguments.trainable_modules)
    if arguments.use_peft and not isinstance(model, PeftModel):
        model = with_lora(model, identify(model, arguments.model_name_or_path), arguments)
    freeze_all_but(model, arguments.trainable_modules)
    return model, tokenizer


def _pretrained(name: str, overrides: Overrides, use_peft: bool) -> Built:
    kind = model_type_of(name)
    if kind == "bart":
        return warm_start(name, overrides.tokenizer, **overrides.model)
    if kind != "tomds":
        raise TomdsError(
            f"{name} is neither a TOMDS model nor BART: " + (f"it is {kind}" if kind else "no config.json")
        )
    tokenizer = TomdsTokenizer.from_pretrained(name, **overrides.tokenizer)
    if not use_peft or (config := adapter_config(name, {})) is None:
        return TomdsForConditionalGeneration.from_pretrained(name, dtype=torch.float32, **overrides.model), tokenizer
    logger.warning("Going on with the adapter %s, which keeps its own rank and targets.", name)
    config.update(overrides.model)
    base = load_base(TomdsForConditionalGeneration, config)
    base.generation_config = GenerationConfig.from_pretrained(name)
    name_base(base, Base(**config.adapter_base))
    return PeftModel.from_pretrained(base, name, is_trainable=True), tokenizer
