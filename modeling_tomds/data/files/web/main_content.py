"""Tells a page's content from its menus, banners and comments.

Trafilatura only judges where the content lies. Its own text is not used, as it cuts words out of sentences.
"""

import re
from copy import deepcopy
from itertools import pairwise
from typing import Any

import trafilatura

from tomds.data.files.web.tree import empty
from tomds.data.files.web.writer import HEADINGS, Block, blocks

_NAVIGATION = (
    "//*[self::nav or self::footer[not(parent::blockquote or parent::figure)] or @role='navigation'"
    " or @role='contentinfo' or @role='search' or @role='dialog']"
)
_DIVISIONS = ("div", "section", "article", "main", "td", "body")
_CONTROLS = ("a", "button", "label")
_MOST_ELEMENTS_TO_JUDGE = 20_000  # Trafilatura's time grows faster than the page, and such a page is all content
_WORD = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"[.!?]\W{0,4}$")


def main_blocks(root: Any) -> list[Block]:
    for element in root.xpath(_NAVIGATION):
        empty(element)
    everything = blocks(root.body)
    found = [block for block in everything if not _is_control(block)] or everything
    if root.xpath("count(//*)") > _MOST_ELEMENTS_TO_JUDGE:
        return found
    content = _word_pairs(trafilatura.extract(deepcopy(root), include_comments=False, fast=True) or "")
    chosen = [index for index, block in enumerate(found) if _is_among(block, content)]
    if not chosen:
        return found
    divisions = {_division(found[index].element) for index in chosen}
    return [
        block
        for index, block in enumerate(found)
        if chosen[0] <= index <= chosen[-1]
        or _division(block.element) in divisions
        or (block.element.tag == "h1" and index < chosen[0])
        or _is_notice(block)
    ]


def _text(block: Block) -> str:
    return "".join(text for _, text in block.pieces).strip()


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_WORD.findall(text)))


def _is_among(block: Block, content: set[tuple[str, str]]) -> bool:
    pairs = _word_pairs(_text(block))
    return len(pairs) > 2 and 2 * len(pairs & content) > len(pairs)


def _division(element: Any) -> Any:
    return element if element.tag in _DIVISIONS else next(element.iterancestors(*_DIVISIONS), None)


def _is_notice(block: Block) -> bool:
    """A sentence that is set apart in the content, as a warning is, or in an `aside`."""
    is_set_apart = "boolean(ancestor-or-self::*[self::aside or @role='alert' or @role='note'])"
    return bool(_SENTENCE_END.search(_text(block))) and block.element.xpath(is_set_apart)


def _is_control(block: Block) -> bool:
    """Nothing but links or buttons, and not a sentence: an item of a menu or of "Related stories"."""
    element = block.element
    if element.tag in ("table", "pre", *HEADINGS) or len(element) > 50 or _SENTENCE_END.search(_text(block)):
        return False
    linked = {word for control in element.iter(*_CONTROLS) for word in _WORD.findall(" ".join(control.itertext()))}
    return bool(linked) and linked.issuperset(_WORD.findall(_text(block)))
