"""Scores, baselines and reports that say how good a summary is."""
