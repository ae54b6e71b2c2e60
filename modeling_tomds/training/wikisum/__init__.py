"""WikiSum on `datasets`: each release read into one schema, cleaned and split."""

from tomds.training.wikisum.building import build_wikisum

__all__ = ["build_wikisum"]
