"""What reaches the terminal: results on standard output, progress and errors on standard error."""

import io
import logging
import re
import sys
import warnings

from tqdm import tqdm

# Escape sequences and direction overrides in a document or a file's name would act on the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(printable(record.getMessage()), file=sys.stderr)


_HANDLER = _StandardError()


def configure() -> None:
    """Writes UTF-8 whatever the locale, so that no name is lost, and shows the package's progress messages."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("tomds")
    logger.setLevel(logging.INFO)
    logger.addHandler(_HANDLER)
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")  # from Trafilatura's downloader, which is not used


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def print_error(error: Exception | str) -> None:
    if isinstance(error, OSError) and error.filename:
        error = f"{error.filename}: {error.strerror}"
    tqdm.write(printable(f"tomds: error: {error}"), file=sys.stderr)
