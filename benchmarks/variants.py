"""Other ways to run the default model, and the model that training starts from."""

from typing import Any

from tomds.evaluation.predictions import Predictor, System
from tomds.evaluation.systems import pipeline_predictor
from tomds.hub import default_model, model_identity
from tomds.hub.building import Built
from tomds.modeling_tomds import TomdsForConditionalGeneration
from tomds.pipeline_tomds import Job, TomdsPipeline
from tomds.result import Result
from tomds.saving.origin import BASE_MODEL
from tomds.tokenization_tomds import TomdsTokenizer
from tomds.training.recipes import parse_settings
from tomds.training.starting_point import starting_point

# name: the pipeline's settings
_SETTINGS: dict[str, dict[str, Any]] = {
    "unchecked": {},
    "unguided": {},
    "graph": {},
    "float32-beam": {"precision": "float32", "num_beams": 4},
    "warm-start": {},
}
_CONFIGS: dict[str, dict[str, Any]] = {"unguided": {"draft_bonus": 0.0}, "graph": {"use_sentence_graph": True}}
_UNUSED_FLAGS = ("--train_file", "none", "--output_dir", "none")
VARIANTS = tuple(_SETTINGS)


class Unchecked(TomdsPipeline):
    """Writes as the default does, and then cites its sentences without checking them."""

    def postprocess(self, job: Job, written: str, check: str, lengths: Result) -> Result:
        return super().postprocess(job, written, "off", lengths)


def _before_fine_tuning() -> Built:
    settings = parse_settings(["finetune", "--model_name_or_path", BASE_MODEL, *_UNUSED_FLAGS])
    return starting_point(settings.model, settings.overrides, ())


def _default_with(config: dict[str, Any]) -> Built:
    folder = default_model()
    return TomdsForConditionalGeneration.from_pretrained(folder, **config), TomdsTokenizer.from_pretrained(folder)


def variant_system(name: str) -> System:
    def load() -> Predictor:
        parts = _before_fine_tuning() if name == "warm-start" else _default_with(_CONFIGS.get(name, {}))
        kind = Unchecked if name == "unchecked" else TomdsPipeline
        return pipeline_predictor(kind(*parts, task="summarization", **_SETTINGS[name]))

    return System(name, f"{name} {_SETTINGS[name]} {model_identity()}", load)
