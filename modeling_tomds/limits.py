"""What one call may hold. Anything larger is refused before work starts."""

MAX_CHARACTERS = 100_000_000
MAX_TOPIC_WORDS = 200
