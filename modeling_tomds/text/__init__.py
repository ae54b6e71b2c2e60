"""Raw text to sentences that carry their context."""
