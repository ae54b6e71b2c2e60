"""Training for the summarizer, and for the ranker and parser that feed it."""
