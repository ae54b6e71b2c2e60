"""The public models that baselines and the judge use."""

from typing import Any

from tomds.errors import TomdsError

BART = "facebook/bart-large-cnn"
CHAT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
NLI_MODEL = "facebook/bart-large-mnli"


def load_pretrained(auto_class: Any, checkpoint: str, **options: Any) -> Any:
    try:
        return auto_class.from_pretrained(checkpoint, **options)
    except (OSError, ValueError) as error:
        raise TomdsError(f"Cannot load {checkpoint}: {error}") from error
