"""The one error that bad input or an unavailable model raises."""


class TomdsError(ValueError):
    """Its message names the cause and is fit to show to a user as it is."""
