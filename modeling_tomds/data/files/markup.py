"""The light Markdown that every reader writes. Each function gives one block, with the blank line after it."""

import re

BLANK_LINE = "\n\n"
INDENT = "   "  # for each level of a list

_DEEPEST_LIST = 8
_BACKTICKS = re.compile("`{3,}")


def one_line(text: str) -> str:
    return " ".join(text.split())


def paragraph(text: str) -> str:
    return text.strip() + BLANK_LINE if text.strip() else ""


def heading(level: int, text: str) -> str:
    return f"{'#' * min(level, 6)} {one_line(text)}{BLANK_LINE}" if text.strip() else ""


def indent(depth: int) -> str:
    return INDENT * min(depth, _DEEPEST_LIST)


def list_marker(depth: int, number: int | None = None) -> str:
    return indent(depth) + ("- " if number is None else f"{number}. ")


def list_item(depth: int, text: str, number: int | None = None) -> str:
    return list_marker(depth, number) + one_line(text) + BLANK_LINE if text.strip() else ""


def fence_for(code: str) -> str:
    return max(_BACKTICKS.findall(code), key=len, default="``") + "`"
