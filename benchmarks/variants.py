"""Other ways to run the default model, and the model that training starts from."""

from typing import Any

from tomds.evaluation.predictions import Predictor, System
from tomds.evaluation.systems import pipeline_predictor
from tomds.hub import load_model, model_identity
from tomds.hub.building import BASE_MODEL, Built
from tomds.pipeline_tomds import TomdsPipeline
from tomds.training.recipes import parse_settings
from tomds.training.starting_point import starting_point

# name: the pipeline's settings
_SETTINGS: dict[str, dict[str, Any]] = {
    "unchecked": {"check": "off"},
    "float32-beam": {"precision": "float32", "num_beams": 4},
    "warm-start": {},
}
VARIANTS = tuple(_SETTINGS)


def _before_fine_tuning() -> Built:
    settings = parse_settings(["finetune", "--model_name_or_path", BASE_MODEL, "--train_file", "unused"])
    return starting_point(settings.model, settings.overrides, ())


def variant_system(name: str) -> System:
    def load() -> Predictor:
        parts = _before_fine_tuning() if name == "warm-start" else load_model()
        return pipeline_predictor(TomdsPipeline(*parts, task="summarization", **_SETTINGS[name]))

    return System(name, f"{name} {_SETTINGS[name]} {model_identity()}", load)
