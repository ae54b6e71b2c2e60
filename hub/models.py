"""Loading and exporting a model that the user names."""

import hashlib
import shutil
from os import PathLike
from pathlib import Path

from tomds.configuration_tomds import TomdsConfig
from tomds.errors import TomdsError
from tomds.modeling_tomds import TomdsForConditionalGeneration
from tomds.pipeline_tomds import TomdsPipeline
from tomds.tokenization_tomds import TomdsTokenizer

from .building import Built
from .cache import loading, staged
from .default import code_files, default_model, default_name

Name = str | PathLike[str] | None


def load_model(model: Name = None) -> Built:
    """The default model, or that of a folder, an adapter folder or a Hub id. No code from there is run."""
    name = default_model() if model is None else str(model)
    with loading(name):
        if (found := TomdsConfig.get_config_dict(name)[0].get("model_type")) != "tomds":
            raise TomdsError(
                f"{name} is not a TOMDS model: " + (f"it is {found}" if found else "it has no config.json")
            )
        return TomdsForConditionalGeneration.from_pretrained(name), TomdsTokenizer.from_pretrained(name)


def load_pipeline(model: Name = None, *, precision: str = "auto", device: object = None) -> TomdsPipeline:
    return TomdsPipeline(*load_model(model), precision=precision, device=device, task="summarization")


def export(folder: str | PathLike[str], model: Name = None) -> None:
    """Write a folder that works without this package. An interrupted export leaves nothing behind."""
    target = Path(folder).resolve()
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise TomdsError(f"{folder} already exists; name a new or empty folder")
    with staged(target) as staging:
        for part in load_model(model):
            part.save_pretrained(staging)
        if model is None:
            shutil.copyfile(Path(__file__).with_name("MODEL_CARD.md"), staging / "README.md")


def model_identity(model: Name = None) -> str:
    """A cheap fingerprint that changes with the model's files, or with the code that runs them."""
    marks: list[object] = [default_name() if model is None else str(model)]
    if model is not None and Path(model).is_dir():
        marks += [(file.name, file.stat().st_mtime_ns) for file in sorted(Path(model).iterdir())]
    marks += [file.read_bytes() for file in code_files()]
    return hashlib.sha256(repr(marks).encode()).hexdigest()[:16]
