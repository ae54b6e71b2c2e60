"""The errors that bad input or an unavailable model raises."""


class TomdsError(ValueError):
    """Its message names the cause and is fit to show to a user as it is."""


class OptionError(TomdsError):
    """An option would settle it. The message names the command line's; another front end words `cause` its own way."""

    def __init__(self, cause: str, option: str, advice: str) -> None:
        super().__init__(cause, option, advice)
        self.cause, self.option, self.advice = cause, option, advice

    def __str__(self) -> str:
        return f"{self.cause}; {self.advice} --{self.option}"


class MissingColumn(OptionError):
    """A table lacks the column that the option names."""


class UnreadableFiles(TomdsError):
    """Each file's own error, by the file's name."""

    def __init__(self, errors: dict[str, TomdsError], others_were_read: bool) -> None:
        super().__init__(errors, others_were_read)
        self.errors, self.others_were_read = errors, others_were_read

    def __str__(self) -> str:
        advice = ["To go on with the other files, add --skip-unreadable."] if self.others_were_read else []
        return "\n".join([*(f"{file}: {error}" for file, error in self.errors.items()), *advice])
