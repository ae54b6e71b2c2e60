"""Other ways to run the default model, and the model that training starts from."""

from typing import Any

from tomds.evaluation.predictions import Predictor, System
from tomds.evaluation.systems import pipeline_predictor
from tomds.hub import load_model, model_identity, warm_start
from tomds.pipeline_tomds import TomdsPipeline

# name: the pipeline's settings
_SETTINGS: dict[str, dict[str, Any]] = {
    "unchecked": {"check": "off"},
    "float32-beam": {"precision": "float32", "num_beams": 4},
    "warm-start": {},
}
VARIANTS = tuple(_SETTINGS)


def variant_system(name: str) -> System:
    """`warm-start` is untrained, and reads as much as the `finetune` recipe does."""

    def load() -> Predictor:
        parts = warm_start(tokenizer={"read_ratio": 4}) if name == "warm-start" else load_model()
        return pipeline_predictor(TomdsPipeline(*parts, task="summarization", **_SETTINGS[name]))

    return System(name, f"{name} {_SETTINGS[name]} {model_identity()}", load)
