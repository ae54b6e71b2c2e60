"""Where on the Hub a model comes from, so that all its parts come from the same place."""

from typing import Any, Self

from tomds.configuration_tomds import TomdsConfig

BASE_MODEL = "facebook/bart-large-cnn"
WRITER_BASE = "facebook/bart-base"

_COMMITS = {
    BASE_MODEL: "37f520fa929c961707657b28798b30c003dd100b",
    WRITER_BASE: "aadd2ab0ae0c8268c7c9693540e9904811f36177",
}
_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies", "revision", "subfolder", "token")


class HubOptions(dict[str, Any]):
    """Those of `from_pretrained`'s options that say where to look."""

    @classmethod
    def among(cls, options: dict[str, Any]) -> Self:
        return cls({name: options[name] for name in _HUB_OPTIONS if options.get(name) is not None})

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any]]]:
        """A pickled model never holds the token."""
        return type(self), ({name: value for name, value in self.items() if name != "token"},)


def pinned_revision(name: object) -> str | None:
    """The shipped weights are differences from one commit of BART, and must not follow its `main`."""
    return _COMMITS.get(str(name))


def model_type_of(name: object) -> str | None:
    """That of a folder or a Hub id; None if it has no config.json."""
    kind: str | None = TomdsConfig.get_config_dict(name, revision=pinned_revision(name))[0].get("model_type")
    return kind
