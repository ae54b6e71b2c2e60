"""Naming an adapter's base so that another machine can find it, and finding it again.

The code saved in adapter folders calls `locate` and `warm_start_as`, so their names and arguments must stay.
"""

from pathlib import Path

from tomds.configuration_tomds import TomdsConfig
from tomds.hub.building import warm_start_model
from tomds.hub.cache import cached_folder
from tomds.hub.default import default_folder_name, default_name, named_default
from tomds.modeling_tomds import TomdsForConditionalGeneration
from tomds.saving.adapters import Base, same_weights, weight_projections
from tomds.saving.built_models import cache_folder


def identify(model: TomdsForConditionalGeneration, source: str | None) -> Base:
    """How an adapter names `model`, which came from `source`: a folder, a Hub id, or None for the default model."""
    found = weight_projections(model)
    if source is not None and not Path(source).is_dir():
        return Base("hub", source, found)
    if source is None or _is_default(found):
        return Base("default", default_name(), found)
    # Only this machine's cache learns the path.
    folder = Path(source).resolve()
    (_known_folders() / found).write_text(str(folder), encoding="utf-8")
    return Base("folder", folder.name, found)


def locate(base: Base) -> str | None:
    """The folder of a base that is not on the Hub, if this machine has it."""
    if base.kind == "default":
        return named_default(base.name)
    notes = (note for note in _known_folders().iterdir() if same_weights(note.name, base.hash))
    return next((folder for note in notes if Path(folder := note.read_text(encoding="utf-8")).is_dir()), None)


def warm_start_as(bart: str, config: TomdsConfig) -> TomdsForConditionalGeneration:
    """A warm start with the settings of an adapter's `config`."""
    try:
        return warm_start_model(bart, **{name: getattr(config, name) for name in TomdsConfig.__annotations__})
    except RuntimeError:  # a BART of other sizes, which the check of its weights will refuse
        return warm_start_model(bart)


def _known_folders() -> Path:
    return cached_folder("adapter-bases", lambda folder: None)


def _is_default(found: str) -> bool:
    """Recognizes an export or a copy of the default model, without building that model for the purpose."""
    folder = cache_folder() / default_folder_name()
    return folder.is_dir() and same_weights(
        found, weight_projections(TomdsForConditionalGeneration.from_pretrained(folder))
    )
