"""Saved folders: their code, adapters, cards and uploads."""
