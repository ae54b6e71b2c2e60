"""WikiSum on `datasets`: each release read into one schema, cleaned and split."""

from .building import build_wikisum

__all__ = ["build_wikisum"]
