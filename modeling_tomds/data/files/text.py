"""Bytes to text, and text to numbered lines."""

import io
import logging
import re
from collections.abc import Iterator

from bs4.dammit import UnicodeDammit
from w3lib.encoding import html_body_declared_encoding, resolve_encoding

from tomds.data.files.document import Piece
from tomds.errors import OptionError, TomdsError
from tomds.limits import MAX_CHARACTERS

_CONTROL_BYTE = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f\ufffd]")
_SAMPLE_LENGTH = 8192

logger = logging.getLogger(__name__)
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # its warning does not name the file; ours does


def decode(file: str, data: bytes, encoding: str | None, declared: str | None = None) -> str:
    """Text with "\\n" for every kind of line end. `declared` is the charset that a mail gives."""
    if encoding:
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise OptionError(
                f"is not in the encoding given ({error})", "encoding", "name the right one with"
            ) from error
    else:
        # Statistical detectors misread short files, and even some valid UTF-8; this call tries a fixed order first.
        declared = resolve_encoding(declared) if declared else html_body_declared_encoding(data)
        decoded = UnicodeDammit(data, user_encodings=["utf-8", declared or "utf-8", "windows-1252"])
        text, guess = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        is_doubtful = decoded.contains_replacement_characters or not (guess.startswith("utf") or guess == declared)
    if _is_binary(text[:_SAMPLE_LENGTH]):
        raise OptionError("is binary, not a document", "encoding", "if it is text in an unusual encoding, give")
    if len(text) > MAX_CHARACTERS:
        raise TomdsError(f"holds {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if not encoding and is_doubtful:
        logger.warning("%s: %s", file, OptionError(f"read as {guess}", "encoding", "if that is wrong, give"))
    return io.StringIO(text.replace("\0", ""), newline=None).read()


def text_lines(text: str) -> Iterator[Piece]:
    return enumerate(io.StringIO(text), 1)


def _is_binary(sample: str) -> bool:
    # Real text has the odd control character; random bytes have one in ten.
    return len(_CONTROL_BYTE.findall(sample)) > max(2, 0.03 * len(sample))
