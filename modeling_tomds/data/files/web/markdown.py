"""Markdown, by way of HTML that keeps each block on its line, so that the HTML within it is read like the rest."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

import yaml
from lxml.html.defs import tags as html_tags
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin

from tomds.data.files.document import FileText
from tomds.data.files.metadata import LONGEST_TITLE
from tomds.data.files.scripts import settle_scripts
from tomds.data.files.web.tree import apply_styles, parse
from tomds.data.files.web.writer import blocks
from tomds.text.dates import parse_date

_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"]).use(deflist_plugin)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[\w-]*:.*?\n)---[ \t]*$", re.S | re.M)
# The parser's footnote plug-in takes quadratic time on unclosed marks.
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]{1,50}\]")
_FOOTNOTE_OPENING = re.compile(rf"^{_FOOTNOTE_MARK.pattern}: *", re.M)
_TAG_NAME = re.compile(r"</?([\w-]+)")
_MATH_TAG = re.compile(r"m(?:[ino]|row|su[bp]|frac|sqrt|text)")
_SWALLOWS_TEXT = ("title", "script", "style", "textarea", "select", "iframe", "object")  # in a sentence, only named


def read_markdown(file: str, text: str) -> FileText:
    """Images, footnote marks and struck-out words are left out."""
    properties: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        properties, text = _properties(front[1]), "\n" * front[0].count("\n") + text[front.end() :]
    root = parse("".join(_html(_PARSER.parse(_FOOTNOTE_OPENING.sub("", text)))))
    apply_styles(root)
    pieces = settle_scripts(piece for block in blocks(root.body) for piece in block.pieces)
    title, date = properties.get("title", "")[:LONGEST_TITLE], parse_date(properties.get("date", ""))
    return FileText.join(file, "line", pieces, title, date)


def _properties(front_matter: str) -> dict[str, str]:
    try:
        fields: Any = yaml.load(front_matter, yaml.BaseLoader)  # makes only strings, lists and dicts
    except yaml.YAMLError:
        return {}
    pairs = fields.items() if isinstance(fields, dict) else ()
    return {name.lower(): value for name, value in pairs if isinstance(value, str)}


def _html(tokens: Sequence[Token]) -> Iterator[str]:
    line = 0
    for token in tokens:
        first_line = token.map[0] + (token.type == "fence") if token.map else line
        html = "\n" * (first_line - line) + _block(token)
        line += html.count("\n")
        yield html


def _block(token: Token) -> str:
    if token.type == "inline":
        return "".join(_inline(token.children or []))
    if token.type == "fence":
        return f"<pre>{escape(token.content)}</pre>"
    if token.type == "code_block":  # as often indented prose as it is code
        return "<p>{}</p>".format(escape(token.content).replace("\n", "<br>\n"))
    if token.type == "html_block":
        return token.content
    start = f' start="{token.attrs["start"]}"' if "start" in token.attrs else ""
    return f"<{'/' * (token.nesting < 0)}{token.tag}{start}>" if token.tag else ""


def _inline(tokens: Sequence[Token]) -> Iterator[str]:
    is_arithmetic: list[bool] = []  # for each open emphasis; the stars in 2*3*4 are signs
    last_character = ""
    for token in tokens:
        if token.type in ("em_open", "strong_open"):
            is_arithmetic.append(last_character.isalnum() or last_character == ")")
            yield token.markup * is_arithmetic[-1]
        elif token.type in ("em_close", "strong_close"):
            yield token.markup * is_arithmetic.pop()
        elif token.type in ("softbreak", "hardbreak"):
            yield "<br>\n"
        elif token.type in ("s_open", "s_close"):
            yield "<del>" if token.nesting > 0 else "</del>"
        elif token.type == "html_inline" and _is_markup(token.content):
            yield token.content
        elif token.type == "code_inline":
            yield f"<code>{escape(token.content)}</code>"
        elif token.type in ("text", "html_inline"):
            yield escape(_FOOTNOTE_MARK.sub("", token.content))
        last_character = token.content[-1:] if token.type == "text" else ""


def _is_markup(tag: str) -> bool:
    """`List<String>` and `<your name>` are text."""
    if not (match := _TAG_NAME.match(tag)):
        return True
    name = match[1].lower() if match[1].isupper() and len(match[1]) > 1 else match[1]
    return (name in html_tags and name not in _SWALLOWS_TEXT) or bool(_MATH_TAG.fullmatch(name))
