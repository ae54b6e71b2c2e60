"""What surrounds a text without being part of it: menus, notices, page numbers, running heads and error pages."""

import re
from collections import Counter
from collections.abc import Sequence

from tomds.text.sentences import is_finished
from tomds.text.words import count_words

_PAGE_NUMBER = re.compile(r"[-–—\[( ]*(?:page |p\. ?)?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*", re.I)
_QUOTE_MARKS = re.compile(r">[> ]*(?= |$)")
_MENU_SEPARATOR = re.compile(r"\||\s[»›>·•/]\s")
_SITE_LINK = (
    r"home(?: ?page)?|menu|search|log ?(?:in|out)|sign[ -](?:in|up|out)|register|subscribe|about(?: us)?"
    r"|contact(?: us)?|privacy(?: policy)?|terms(?: of (?:use|service)| and conditions)?|cookie (?:policy|settings)"
    r"|(?:accept|reject|manage)(?: all)? cookies|skip to (?:main )?(?:content|navigation)|back to top|advertisement"
    r"|(?:read|learn|see|show|load) more|share(?: this(?: \w+)?| on \w+)?|related (?:articles|posts|stories)|newsletter"
)
_ONE_LINK = re.compile(rf"\W*(?:{_SITE_LINK})[^\w.]*", re.I)
_RUN_OF_LINKS = re.compile(rf"(?:\b(?:{_SITE_LINK})\b[^\w.,]*){{3}}", re.I)
# Scrapers that flatten a page leave its menu at the head of the first sentence.
_LEADING_MENU = re.compile(
    rf"(?:(?:[^|.]{{1,40}}\| ){{1,12}}|(?:(?:{_SITE_LINK}) ){{2}})(?:(?:{_SITE_LINK})(?: \|)? )+(?-i:(?=[A-Z]))", re.I
)
# Only what a site says in its own voice: a document about cookies or copyright keeps its sentences.
_NOTICE = re.compile(
    r"\W*(?:(?:we|(?:this|our) (?:web ?)?site)(?: and our partners)? uses? (?:\w+ )?cookies"
    r"|by (?:continuing|clicking|using (?:this|our))\b.{0,80}\byou (?:agree|consent|accept)"
    r"|(?:accept|reject|manage)(?: all)? cookies\W*$|all rights reserved|(?:copyright|\(c\)) (?:© ?|\(c\) )?\d{4}"
    r"|(?:please )?(?:enable javascript|click here|disable your ad ?blocker)|javascript (?:is disabled|must be enabled)"
    r"|you need to enable javascript|your browser (?:does not|doesn't) support|follow us on"
    r"|(?:subscribe|sign up) (?:now |today )?(?:to|for) our|share (?:this|on) (?:article|story|facebook|twitter))"
    r"|(?:copyright )?©",
    re.I,
)
_HTTP_REASON = (
    r"(?:(?:page|file) )?not found|forbidden|unauthorized|bad (?:request|gateway)|internal server error|access denied"
    r"|service (?:temporarily )?unavailable|gateway time-?out|too many requests"
)
_ERROR_PAGE = re.compile(
    rf"^\W*(?:(?:oops|sorry)\W+)?(?:(?:http )?(?:error )?(?:[45]\d\d\W+)?(?:error\W+)?(?:{_HTTP_REASON})"
    r"|(?:http )?error [45]\d\d|[45]\d\d error|just a moment|attention required|are you a robot)"
    r"\s*(?:$|[.!?:|(–—-]|(?-i:[A-Z]))"
    r"|\b(?:page|url) (?:you (?:are|were) looking for|you requested)\b|\bchecking your browser before",
    re.I | re.M,
)
_ERROR_PAGE_CHARACTERS = 500
_EDGE_LINES = 2


def is_error_page(document: str) -> bool:
    """A short document that opens with a server's complaint."""
    opening = "\n".join(document.strip().splitlines()[:2]) if len(document) <= _ERROR_PAGE_CHARACTERS else ""
    return _ERROR_PAGE.search(opening) is not None


def is_notice(sentence: str) -> bool:
    return _NOTICE.match(sentence) is not None


def leading_furniture(line: str) -> int:
    """How many characters a flattened menu, or an e-mail's quote marks, take at the start of the line."""
    match = _QUOTE_MARKS.match(line) or (None if is_navigation(line) else _LEADING_MENU.match(line))
    return match.end() if match else 0


def is_navigation(line: str) -> bool:
    """A page number, a site's link, or a row of links."""
    if len(line) < 40 and (_PAGE_NUMBER.fullmatch(line) or (not line[0].islower() and _ONE_LINK.fullmatch(line))):
        return True
    if len(line) > 300 or is_finished(line):
        return False
    items = [item for item in _MENU_SEPARATOR.split(line) if item.strip()]
    if len(items) > 1 and count_words(line) <= 6 * len(items):
        # A row of figures is a table, not a menu.
        return any(map(_ONE_LINK.fullmatch, items)) or (len(items) > 2 and not re.search(r"\d|\w\. ", line))
    return _RUN_OF_LINKS.search(line) is not None


def running_heads(pages: Sequence[Sequence[str]]) -> set[tuple[int, int]]:
    """The (page, line) of each short line that recurs at the top or bottom of pages."""
    edges = {
        (page, index): line if is_finished(line) else re.sub(r"\d+", "#", line)
        for page, lines in enumerate(pages)
        for index, line in enumerate(lines)
        if len(lines) > 1 and min(index, len(lines) - 1 - index) < _EDGE_LINES and count_words(line) <= 14
    }
    pages_with = Counter(pattern for _, pattern in {(page, pattern) for (page, _), pattern in edges.items()})
    return {place for place, pattern in edges.items() if pages_with[pattern] >= max(2, len(pages) / 3)}
