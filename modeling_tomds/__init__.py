"""Topic-oriented multi-document summarization as a Transformers model."""

from importlib import import_module
from typing import Any

# Imported on first use, so that the command line answers without loading PyTorch.
_MODULES = {
    "TomdsCollator": "summary.inputs",
    "TomdsConfig": "configuration_tomds",
    "TomdsError": "errors",
    "TomdsForConditionalGeneration": "modeling_tomds",
    "TomdsPipeline": "pipeline_tomds",
    "TomdsTokenizer": "tokenization_tomds",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
