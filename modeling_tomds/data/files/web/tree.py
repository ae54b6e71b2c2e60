"""HTML to a tree that holds only what a reader of the page sees."""

import re
from typing import Any

import lxml.html
from lxml.etree import ErrorTypes

from tomds.errors import TomdsError

# The parser would drop text after these, and keep a fragment's tags in the head unless a body is open.
_FRAME_TAG = re.compile(r"</(?:html|body)\s*>|</?head\s*>", re.I)
_UNSEEN_TAGS = frozenset(
    {"title", "script", "style", "template", "noscript", "svg", "canvas", "iframe", "audio", "video", "select"}
    | {"datalist", "textarea", "dialog", "rt", "rp", "del", "s", "strike"}
)
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.I)
_CLASS_RULE = re.compile(r"(?:\w*\.)([\w-]+)")
_SCRIPT_STYLE = re.compile(r"vertical-align\s*:\s*(sup|sub)", re.I)
_MEDIA_RULES = re.compile(r"@media[^{}@]*\{(?:[^{}@]*\{[^{}]*\})*")
_NOTE_MARK = re.compile(r"\[?\d{1,3}\]?|[*†‡↩↑^]\W?")
_NOTE_TARGET = re.compile(r"#.*(?:fn|ftn|note|ref|cite)", re.I)


def parse(html: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = lxml.html.document_fromstring(f"<body>{_FRAME_TAG.sub('', html)}".encode(errors="replace"), parser)
    if any(error.type == ErrorTypes.ERR_RESOURCE_LIMIT for error in parser.error_log):
        raise TomdsError("has its tags nested too deeply to be read")
    return root


def apply_styles(root: Any) -> None:
    """Empties what is hidden or struck out, and turns text that a style raises or lowers into `sup` or `sub`."""
    class_styles = _class_styles(root)
    for element in list(root.body.iterdescendants("*")):
        styles = [element.get("style", ""), *(class_styles.get(name, "") for name in element.get("class", "").split())]
        style = ";".join(styles)
        if _is_unseen(element, style):
            empty(element)
        elif element.tag == "span" and (script := _SCRIPT_STYLE.search(style)):
            element.tag = script[1].lower()


def empty(element: Any) -> None:
    # Removing it would join its tail to its neighbour's, which takes quadratic time. A cell keeps its column.
    element.text = None
    del element[:]


def _is_unseen(element: Any, style: str) -> bool:
    if element.tag in _UNSEEN_TAGS or element.get("hidden") not in (None, "until-found"):
        return True
    if element.tag == "a" and (target := element.get("href", "")).startswith("#"):
        is_raised = element.getparent().tag == "sup" or element.find("sup") is not None
        return is_raised or bool(_NOTE_TARGET.match(target) and _NOTE_MARK.fullmatch(element.text_content().strip()))
    if element.get("aria-hidden") == "true" and element.getprevious() is not None:
        return element.getprevious().find("math") is not None  # the drawn copy of an equation
    return bool(_UNSEEN_STYLE.search(style)) and element.find("math") is None


def _class_styles(root: Any) -> dict[str, str]:
    """The last rule for each lone class in the page's own style sheets, which is how editors export formatting."""
    styles: dict[str, str] = {}
    for sheet in root.xpath("//style[not(@media) or @media='screen' or @media='all']/text()"):
        for rule in _MEDIA_RULES.sub("", sheet).split("}"):
            selectors, _, declarations = rule.partition("{")
            matches = (_CLASS_RULE.fullmatch(selector.strip()) for selector in selectors.split(","))
            styles |= {match[1]: declarations[:1000] for match in matches if match}
    return styles
