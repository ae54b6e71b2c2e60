"""Decodes tensor2tensor's subword ids, without TensorFlow."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

_RESERVED_IDS = 2  # padding, and the end of a sequence
_ESCAPE = re.compile(r"\\(u|\\|\d+;)")


class SubwordVocabulary:
    """One quoted subword a line. "_" ends a token, and the single space between two words is not stored."""

    def __init__(self, path: Path) -> None:
        lines = path.read_text(encoding="utf-8", errors="replace").removesuffix("\n").split("\n")
        self.subwords = [line[1:-1] if line[:1] in "'\"" and line[:1] == line[-1:] else line for line in lines]

    def decode(self, ids: Iterable[int]) -> str:
        joined = "".join(self.subwords[index] for index in ids if index >= _RESERVED_IDS)
        parts: list[str] = []
        for token in (_ESCAPE.sub(_unescaped, token) for token in joined.split("_") if token):
            if parts and parts[-1][0].isalnum() and token[0].isalnum():
                parts.append(" ")
            parts.append(token)
        return "".join(parts)


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    return {"u": "_", "\\": "\\"}.get(code) or chr(min(int(code[:-1]), sys.maxunicode))
