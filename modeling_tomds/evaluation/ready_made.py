"""Summaries that were written elsewhere, scored as a system."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tomds.data.examples import Example
from tomds.errors import TomdsError
from tomds.evaluation.predictions import Output, System
from tomds.evaluation.trimming import within_limit


def ready_made_system(name: str, file: Path) -> System:
    """The file maps each example's id to a result, taken as it is, or to a text, which is held to the limit."""
    outputs = _read(file)

    def predictor(examples: Sequence[Example], max_words: int) -> list[list[Output]]:
        for example in examples:
            if example.id not in outputs:
                raise TomdsError(f"{file} has no summary for example {example.id!r}")
        found = (outputs[example.id] for example in examples)
        return [[{"summary_text": within_limit(each, max_words)} if isinstance(each, str) else each] for each in found]

    return System(name, None, lambda: predictor)


def _read(file: Path) -> dict[str, Any]:
    try:
        outputs = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise TomdsError(f"Cannot read summaries from {file}: {error}") from error
    if not isinstance(outputs, dict):
        raise TomdsError(f"{file} must hold one JSON object, from each example's id to its summary")
    for key, output in outputs.items():
        if not isinstance(output.get("summary_text") if isinstance(output, dict) else output, str):
            raise TomdsError(f"{file}: {key!r} must be a text, or a result with 'summary_text'")
    return outputs
