"""Getting a model: the default one, a warm start, the paper's, or one that was saved."""

from tomds.hub.building import from_scratch, warm_start
from tomds.hub.default import default_model
from tomds.hub.models import export, load_model, load_pipeline, model_identity, publish

__all__ = [
    "default_model",
    "export",
    "from_scratch",
    "load_model",
    "load_pipeline",
    "model_identity",
    "publish",
    "warm_start",
]
