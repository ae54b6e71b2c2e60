"""What one call may hold. Anything larger is refused before work starts."""

from numbers import Integral

from tomds.errors import TomdsError

DEFAULT_MAX_WORDS = 120

MAX_CHARACTERS = 100_000_000
MAX_TOPIC_WORDS = 200


def check_max_words(max_words: object) -> None:
    if not isinstance(max_words, Integral) or int(max_words) < 1:
        raise TomdsError(f"max_words must be a whole number of 1 or more, not {max_words!r}")
