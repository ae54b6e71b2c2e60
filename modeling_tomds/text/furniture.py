"""What is surely not content: menus, page numbers, running heads and error pages. Doubtful text stays."""

import re
from collections import Counter
from collections.abc import Sequence

from tomds.text.sentences import is_finished, split_sentences
from tomds.text.words import count_words

_PAGE_LABEL = re.compile(r"[-–—\[( ]*page \d{1,4}(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*|[-–—] ?\d{1,4} ?[-–—]", re.I)
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_MENU_SEPARATOR = re.compile(r"\||\s[»›>·•/]\s")
_BUTTON = (
    r"(?:accept|reject|manage)(?: all)? cookies|skip to (?:main )?(?:content|navigation)|back to top|advertisement"
    r"|(?:read|learn|see|show|load) more|share (?:this(?: article| story| page)?|on (?:facebook|twitter|linkedin))"
)
# Alone on a line, any of these could be a heading.
_SITE_LINK = (
    r"home(?: ?page)?|menu|search|log ?(?:in|out)|sign[ -](?:in|up|out)|register|subscribe|about(?: us)?|newsletter"
    rf"|contact(?: us)?|privacy(?: policy)?|terms(?: of (?:use|service))?|cookie (?:policy|settings)|{_BUTTON}"
)
_ONE_BUTTON = re.compile(rf"(?-i:(?=[A-Z]))(?:{_BUTTON})[ »›>→]*", re.I)
_ONE_LINK = re.compile(rf"\s*(?:{_SITE_LINK})\s*", re.I)
_RUN_OF_LINKS = re.compile(rf"(?:(?-i:(?=[A-Z]))(?:{_SITE_LINK})(?: +|$)){{3,}}", re.I)
# Scrapers that flatten a page leave its menu at the head of the first sentence.
_LEADING_MENU = re.compile(
    rf"(?:(?:[^|.]{{1,40}}\| ){{1,12}}|(?:{_SITE_LINK}) )(?:(?:{_SITE_LINK})(?: \|)? ){{2,12}}(?-i:(?=[A-Z]))", re.I
)
_NOTICE = re.compile(
    r"all rights reserved\.?|(?:copyright ©?|©) ?\d{4}(?:[-–]\d{4})?,?(?: (?-i:[A-Z&])[\w.,&-]*){0,6}"
    r"|(?:please|you need to) enable javascript(?: to (?:continue|(?:run|use|view) this \w+))?\.?",
    re.I,
)
_REASON = (
    r"(?:(?:page|file) )?not found|forbidden|unauthorized|bad (?:request|gateway)|internal server error|access denied"
    r"|service (?:temporarily )?unavailable|gateway time-?out|too many requests"
)
_STATUS = re.compile(
    rf"(?:(?:oops|sorry)\W+)?(?:(?:http )?(?:error )?[45]\d\d\W+(?:error\W+)?(?:{_REASON})|page not found"
    r"|(?:http )?error [45]\d\d|[45]\d\d error|just a moment(?=\.\.\.|…))\W*",
    re.I,
)
_SERVER_TALK = re.compile(
    rf"(?:{_REASON})\W*$|(?:nginx|apache|cloudflare)\S*(?: \(\w+\))?$|(?:please )?try again later|checking your browser"
    r"|(?:sorry, )?the (?:requested (?:url|page|resource)|(?:page|url) you)\b|you do(?:n['’]t| not) have permission",
    re.I,
)
_ERROR_PAGE_CHARACTERS = 500
_EDGE_LINES = 2


def is_error_page(document: str) -> bool:
    """A server's complaint and nothing else. A ticket that quotes one is content."""
    sentences = split_sentences(document) if len(document) <= _ERROR_PAGE_CHARACTERS else []
    said = [sentence.lstrip("# ") for sentence in sentences]
    return any(map(_STATUS.fullmatch, said)) and all(_STATUS.fullmatch(s) or _SERVER_TALK.match(s) for s in said)


def is_notice(sentence: str) -> bool:
    return len(sentence) < 80 and _NOTICE.fullmatch(sentence) is not None


def leading_menu(line: str) -> int:
    """How many characters a flattened menu takes at the start of the line."""
    match = _LEADING_MENU.match(line)
    return match.end() if match else 0


def is_navigation(line: str) -> bool:
    """A page's label, a site's button, or a row of links."""
    if len(line) > 300:
        return False
    if _PAGE_LABEL.fullmatch(line) or _ONE_BUTTON.fullmatch(line) or _RUN_OF_LINKS.fullmatch(line):
        return True
    items = _MENU_SEPARATOR.split(line)
    if len(items) < 2 or is_finished(line) or max(map(count_words, items)) > 6:
        return False
    return sum(_ONE_LINK.fullmatch(item) is not None for item in items) >= 2


def page_furniture(pages: Sequence[Sequence[str]]) -> set[tuple[int, int]]:
    """The (page, line) of each page number, and of each short line that recurs at the top or bottom of pages."""
    if len(pages) < 2:
        return set()
    edges = {
        (page, index): _patterns(line, page)
        for page, lines in enumerate(pages)
        for index, line in enumerate(lines)
        if min(index, len(lines) - 1 - index) < _EDGE_LINES and len(line) <= 100 and not line.endswith((":", "|"))
        if len(lines) > 1 or line.isdigit()
    }
    pages_with = Counter(form for _, form in {(page, form) for (page, _), forms in edges.items() for form in forms})
    return {
        (page, index)
        for (page, index), forms in edges.items()
        if pages[page][index] == str(page + 1) or any(pages_with[form] >= max(2, len(pages) / 3) for form in forms)
    }


def _patterns(line: str, page: int) -> list[str]:
    """Forms that two lines share if they differ at most in a number that counts the pages."""
    if is_finished(line):
        return [line] if count_words(line) > 3 else []
    counted = [f"{line[: n.start()]}\f{int(n[0]) - page}\f{line[n.end() :]}" for n in _NUMBER.finditer(line)]
    return counted if line.isdigit() else [line, *counted]
