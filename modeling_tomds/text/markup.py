"""Markup, reference marks and damaged characters: what is in a text without being its words."""

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import ftfy

from tomds.text.words import STOP_WORDS

_FILLER = "\u200b"  # holds the place of a tag, so that offsets stay
_CODE = r"(?<!`)(?P<ticks>`{1,2})(?!`)[^\n]{1,300}?(?P=ticks)"
_BLOCK_TAGS = "p|div|br|hr|ul|ol|li|h[1-6]|blockquote|section|article|body|html|table|thead|tbody|tr"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|small|mark|code|img|sub|sup|td|th"
_TAG = re.compile(
    rf"{_CODE}|(?P<hidden><!--[^<>]{{0,2000}}-->|<(?P<struck>del|strike)>[^<>]{{0,2000}}</(?P=struck)>)"
    rf"|<(?P<closing>/?)(?:(?P<block>{_BLOCK_TAGS})|(?P<inline>{_INLINE_TAGS}))"
    r"(?P<attributes>\s+[\w-]+=[^<>]{1,500})?\s?/?>",
    re.I,
)
_CLOSING_TAG = re.compile(r"</(\w+)>")
_EMPTY_TAGS = frozenset({"br", "hr"})
_OPENERS = {"h1": "\n\n# ", "h2": "\n## ", "li": "\n- "}

_MAY_HAVE_MARKUP = re.compile(rf"[*_~\\{_FILLER}]|\]\(")
_TARGET = r"\((?:[^\s()]|\([^\s()]{0,100}\)){0,500}+(?: \"[^\"]{0,200}\")?\)"
# The last group that takes part in a match is the text to keep.
_INLINE = re.compile(
    rf"(?P<code>{_CODE})|(?P<gone>{_FILLER}+|(?<!~)~~(?=[^\s~])[^~]{{1,2000}}(?<=\S)~~|!\[[^\[\]]{{0,300}}\]{_TARGET})"
    r"|\\(?P<escaped>[*_#|~\[\]>.+-])"
    rf"|(?<!\w)\[(?P<link>[^\[\]]{{1,300}})\]{_TARGET}"
    r"|(?<![\w*])(?P<stars>\*{1,3})(?=[^\s*])(?P<starred>.{1,500}?)(?<=[^\s*\\])(?P=stars)(?![\w*])"
    r"|(?<!\w)(?!__[a-z]+__)(?P<bars>_{1,2})(?=[^\s_])(?P<barred>[^_]{1,500})(?<=\S)(?P=bars)(?!\w)"
)
_DEEPEST_MARKUP = 3

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
_ODD_RUN = re.compile(r"[A-Za-z]{0,12}[^\x00-\x7f]{2,200}[A-Za-z]{0,12}")
_TWO_ODD = re.compile(r"[^\x00-\x7f]{2}")
_MARK = r"\[(?:\^\w{1,20}|[1-9]\d{0,2}(?: ?[,;–-] ?[1-9]\d{0,2}){0,20}|citation needed)\]"
_REFERENCES = re.compile(rf"{_CODE}|(?P<space> ?)(?P<marks>{_MARK}(?:[,–-]? ?{_MARK})*)")
_LAST_TOKEN = re.compile(r"[\w.]*$")
_INDEXED = re.compile(r"[^\W\d]\w?|.*[^\W\d]\.\w+|.*_\w*")  # a[1], sys.argv[1], my_list[1]
_TAKES_A_LIST = frozenset({"array", "interval", "list", "range", "ref", "reference", "returns", "see", "vector"})
_ROUND = str.maketrans("[]", "()")


class Traced(NamedTuple):
    """Text with the place in the document of each of its characters."""

    text: str
    places: Sequence[int]

    def cut(self, start: int, end: int | None = None) -> "Traced":
        return Traced(self.text[start:end], self.places[start:end])

    def stripped(self) -> "Traced":
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))


def joined(parts: Sequence[Traced]) -> Traced:
    if len(parts) == 1:
        return parts[0]
    return Traced("".join(part.text for part in parts), [place for part in parts for place in part.places])


def without_tags(text: str) -> str:
    """Text of the same length, in which stray HTML is white space. A lone tag stays: the text may be about it."""
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)} | _EMPTY_TAGS

    def blank(tag: re.Match[str]) -> str:
        name = (tag["block"] or tag["inline"] or "").lower()
        if not (tag["hidden"] or tag["attributes"] or name in closed):
            return tag[0]
        if name in ("br", "td", "th"):
            in_row = name != "br" or "|" in text[max(0, tag.start() - 200) : tag.start()].rpartition("\n")[2]
            return (" " if in_row else "\n").ljust(len(tag[0]))
        if tag["block"]:
            return ("\n\n" if tag["closing"] else _OPENERS.get(name, "\n\n")).rjust(len(tag[0]))
        return ("^" if name == "sup" and not tag["closing"] else "").ljust(len(tag[0]), _FILLER)

    return _TAG.sub(blank, text) if "<" in text else text


def without_markdown(traced: Traced, depth: int = 0) -> Traced:
    """The words of inline Markdown. Struck-out words and images go."""
    if depth == _DEEPEST_MARKUP or not _MAY_HAVE_MARKUP.search(traced.text):
        return traced
    parts, done = [], 0
    for match in _INLINE.finditer(traced.text):
        if match["code"]:
            continue
        parts.append(traced.cut(done, match.start()))
        done = match.end()
        if match["gone"] or not match.lastgroup:
            continue
        text, places = without_markdown(traced.cut(*match.span(match.lastgroup)), depth + 1)
        if len(text) > 1:  # so that a span takes in both marks
            places = [traced.places[match.start()], *places[1:-1], traced.places[done - 1]]
        parts.append(Traced(text, places))
    return joined([*parts, traced.cut(done)])


def clean(text: str) -> str:
    """The text on one line, with its characters mended and without reference marks."""
    if "&" in text:
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    if not text.isascii():
        if _TWO_ODD.search(text):  # run by run, as sound and damaged characters can share a sentence
            text = _ODD_RUN.sub(lambda match: ftfy.fix_encoding(match[0]), text)
        text = unicodedata.normalize("NFC", _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text))
    text = " ".join((text if text.isprintable() else _INVISIBLE.sub("", text)).split())
    return _REFERENCES.sub(_reference, text).strip() if "[" in text else text


def _reference(match: re.Match[str]) -> str:
    """A sure reference mark goes. One that the sentence may need gets round brackets, so as not to look like ours."""
    if not match["marks"]:
        return match[0]
    before = match.string[max(0, match.start() - 30) : match.start()]
    word = _LAST_TOKEN.findall(before)[0]
    if not match["space"] and (_INDEXED.fullmatch(word) or before.endswith("]")):
        return match[0]
    if not before:
        needed = not match.string[match.end() : match.end() + 2].strip().isupper()
    elif match["space"]:
        needed = word.lower() in STOP_WORDS or word.lower() in _TAKES_A_LIST or before[-1] in "=:"
    else:
        needed = word.isalpha() and word.islower()  # "study[16]" or "items[1]"
    return match[0].translate(_ROUND) if needed and match["marks"][1].isdigit() else ""
