"""Topic-oriented multi-document summarization as a Transformers model."""
