"""A recipe and the command line, combined into one run's settings. Flags win."""

from argparse import SUPPRESS
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from transformers import GenerationConfig, HfArgumentParser, Seq2SeqTrainingArguments

from tomds.configuration import FOLDER, preset
from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.summary.reader import ReaderFiles
from tomds.training.arguments import DataArguments, ModelArguments, Overrides, StoppingArguments
from tomds.training.hardware import hardware_settings

RECIPES = FOLDER / "recipes"

_OVERRIDE_FLAGS = {
    "model": "config_overrides",
    "tokenizer": "tokenizer_overrides",
    "generation": "generation_overrides",
}
_OVERRIDE_TYPES: dict[str, dict[str, Any]] = {
    "model": TomdsConfig.__annotations__,
    "tokenizer": {
        "read_ratio": float | None,
        **dict.fromkeys(("max_paragraphs", "max_paragraph_tokens", "model_max_length"), int),
        **dict.fromkeys(ReaderFiles._fields, str),
        "sentence_task": str | None,
    },
    "generation": dict.fromkeys(GenerationConfig().to_dict(), object),
}
_MODEL_KINDS = ("whole_summary", "sentence_writer")
_LISTS = ("train_file", "validation_file", "sentence_file", "max_words", "lora_target_modules", "trainable_modules")
# None means "not chosen": the hardware or the presence of validation data decides.
_DEFAULTS = {"bf16": None, "fp16": None, "eval_strategy": None, "use_cache": True}
_DEFAULTS["remove_unused_columns"] = False  # the collator leaves them out, and grouping by `length` needs that one


class Settings(NamedTuple):
    model: ModelArguments
    data: DataArguments
    stopping: StoppingArguments
    training: Seq2SeqTrainingArguments
    overrides: Overrides


def parse_settings(argv: Sequence[str] | None = None) -> Settings:
    parser = _parser()
    name = parser.parse_args(argv).recipe
    recipe = _read_recipe(name)
    sections = {key: recipe.pop(key, None) or {} for key in (*_OVERRIDE_FLAGS, *_MODEL_KINDS, "with_peft")}
    inherited = preset(recipe.pop("preset")) if "preset" in recipe else {}
    misplaced = {key for kind in _MODEL_KINDS for key in sections[kind]} - set(_OVERRIDE_FLAGS)
    if unknown := sorted({*recipe, *sections["with_peft"]} - set(vars(parser.parse_args([]))) | misplaced):
        raise TomdsError(f"recipe {name}: unknown setting {', '.join(unknown)}")
    parser.set_defaults(**recipe)
    if parser.parse_args(argv).use_peft:
        parser.set_defaults(**sections["with_peft"])

    values = vars(parser.parse_args(argv))
    if values["targets"]:
        raise TomdsError(
            "the `targets` setting is gone: leave it out. A sentence writer, such as the default model, "
            "always learns only those sentences of a reference that its documents bear out"
        )
    flags = {part: _assignments(values.pop(flag)) for part, flag in _OVERRIDE_FLAGS.items()}
    if smoothing := values.pop("label_smoothing_factor"):  # Trainer's own would keep the labels from the decoder
        flags["model"]["label_smoothing"] = smoothing
    overrides, for_sentences = (_overrides(inherited, sections, sections[kind], flags) for kind in _MODEL_KINDS)
    overrides.sentence_writer = for_sentences
    for key in _LISTS:
        values[key] = values[key] if isinstance(values[key], list) else [values[key]]
    if not values["output_dir"]:
        raise TomdsError("name the folder for the result with --output_dir")
    if values["streaming"] and values["max_steps"] < 1:
        raise TomdsError("--streaming needs --max_steps, since a stream has no length")
    values |= hardware_settings(values) | _evaluation_settings(values)
    try:
        model, data, stopping, training = parser.parse_dict(values, allow_extra_keys=True)
    except ValueError as error:
        raise TomdsError(str(error)) from error
    return Settings(model, data, stopping, training, overrides)


def _parser() -> HfArgumentParser:
    parser = HfArgumentParser(
        (ModelArguments, DataArguments, StoppingArguments, Seq2SeqTrainingArguments), description="Train TOMDS."
    )
    parser.add_argument(
        "recipe", nargs="?", default="finetune", help="paper, default, finetune, few-shot, or a YAML file."
    )
    for part, flag in _OVERRIDE_FLAGS.items():
        parser.add_argument(f"--{flag}", nargs="+", default=[], metavar="NAME=VALUE", help=f"Settings of the {part}.")
    parser.add_argument("--targets", help=SUPPRESS)  # known only so that it can be refused with advice
    parser.set_defaults(**_DEFAULTS)
    return parser


def _read_recipe(name: str) -> dict[str, Any]:
    path = Path(name) if Path(name).is_file() else RECIPES / f"{name.removesuffix('.yaml')}.yaml"
    if not path.is_file():
        known = ", ".join(sorted(file.stem for file in RECIPES.glob("*.yaml")))
        raise TomdsError(f"{name} is neither a file nor one of the recipes {known}")
    try:
        recipe = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise TomdsError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(recipe, dict):
        raise TomdsError(f"{path} must hold settings, one `name: value` a line")
    # YAML reads a bare `no` as false.
    return {key: "no" if key.endswith("_strategy") and value is False else value for key, value in recipe.items()}


def _assignments(texts: Sequence[str]) -> dict[str, Any]:
    pairs = [text.partition("=") for text in texts]
    if malformed := [name for name, sign, _ in pairs if not sign]:
        raise TomdsError(f"an override is written NAME=VALUE, not {malformed[0]!r}")
    return {name: _value(text) for name, _, text in pairs}


def _value(text: str) -> Any:
    for parse in (int, float):
        try:
            return parse(text)
        except ValueError:
            continue
    return {"true": True, "false": False, "none": None, "null": None}.get(text.lower(), text)


def _overrides(*layers: dict[str, Any]) -> Overrides:
    """Later layers win."""
    model, tokenizer, generation = (
        _checked(part, {name: value for layer in layers for name, value in (layer.get(part) or {}).items()})
        for part in _OVERRIDE_FLAGS
    )
    return Overrides(model, tokenizer, generation)


def _checked(part: str, settings: dict[str, Any]) -> dict[str, Any]:
    for name, value in settings.items():
        if (kind := _OVERRIDE_TYPES[part].get(name)) is None:
            raise TomdsError(f"unknown {part} setting {name}")
        if not isinstance(value, kind | int if isinstance(0.0, kind) else kind):
            raise TomdsError(f"the {part} setting {name} must be {getattr(kind, '__name__', kind)}, not {value!r}")
    return settings


def _evaluation_settings(values: dict[str, Any]) -> dict[str, Any]:
    """Given validation data, evaluate whenever a checkpoint is saved."""
    if not (values["validation_file"] or values["held_out_share"]):
        if values["early_stopping_patience"] or values["eval_strategy"] not in (None, "no"):
            raise TomdsError("evaluation and early stopping need --validation_file or --held_out_share")
        return {"eval_strategy": "no"}
    return {
        "eval_strategy": values["eval_strategy"] or values["save_strategy"],
        "eval_steps": values["eval_steps"] or values["save_steps"],
        # Else a resumed run would forget how long it has gone without a gain.
        "restore_callback_states_from_checkpoint": True,
        "load_best_model_at_end": values["load_best_model_at_end"] or bool(values["early_stopping_patience"]),
    }
