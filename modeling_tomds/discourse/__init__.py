"""The RST parser."""
