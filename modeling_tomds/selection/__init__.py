"""What to read, and whether anything answers the topic."""
