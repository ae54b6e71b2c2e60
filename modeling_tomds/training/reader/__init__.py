"""Training for the ranker and the parser."""
