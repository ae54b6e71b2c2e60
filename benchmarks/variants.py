"""Other ways to run the default model, and the model that training starts from."""

from typing import Any

from tomds.evaluation.predictions import Predictor, System
from tomds.evaluation.systems import pipeline_predictor
from tomds.hub import default_model, model_identity
from tomds.hub.building import Built
from tomds.modeling_tomds import TomdsForConditionalGeneration
from tomds.pipeline_tomds import TomdsPipeline
from tomds.saving.origin import BASE_MODEL
from tomds.tokenization_tomds import TomdsTokenizer
from tomds.training.recipes import parse_settings
from tomds.training.starting_point import starting_point

# name: the pipeline's settings
_SETTINGS: dict[str, dict[str, Any]] = {
    "graph": {},
    "float32-beam": {"precision": "float32", "num_beams": 4},
    "warm-start": {},
}
_CONFIGS: dict[str, dict[str, Any]] = {"graph": {"use_sentence_graph": True}}
_UNUSED_FLAGS = ("--train_file", "none", "--output_dir", "none")
VARIANTS = tuple(_SETTINGS)


def _before_fine_tuning() -> Built:
    settings = parse_settings(["finetune", "--model_name_or_path", BASE_MODEL, *_UNUSED_FLAGS])
    return starting_point(settings.model, settings.overrides, ())


def _default_with(config: dict[str, Any]) -> Built:
    folder = default_model()
    return TomdsForConditionalGeneration.from_pretrained(folder, **config), TomdsTokenizer.from_pretrained(folder)


def variant_system(name: str) -> System:
    def load() -> Predictor:
        parts = _before_fine_tuning() if name == "warm-start" else _default_with(_CONFIGS.get(name, {}))
        return pipeline_predictor(TomdsPipeline(*parts, task="summarization", **_SETTINGS[name]))

    return System(name, f"{name} {_SETTINGS[name]} {model_identity()}", load)
