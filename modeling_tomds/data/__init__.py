"""Users' files, rows and datasets."""
