"""A web page's content, title and date."""

import re
from typing import Any

from tomds.data.files.document import FileText
from tomds.data.files.markup import one_line
from tomds.data.files.metadata import LONGEST_TITLE, agreed_date
from tomds.data.files.scripts import settle_scripts
from tomds.data.files.web.main_content import main_blocks
from tomds.data.files.web.tree import apply_styles, parse

_DATE_NAMES = ("article:published_time", "datepublished", "date", "dc.date", "dcterms.issued", "citation_date")
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{1,60})"')


def read_page(file: str, html: str) -> FileText:
    root = parse(html)
    title, date = _title(root), _date(root)
    apply_styles(root)
    pieces = settle_scripts(piece for block in main_blocks(root) for piece in block.pieces)
    return FileText.join(file, "line", pieces, title, date)


def _title(root: Any) -> str:
    shared = root.xpath("string(//meta[@property='og:title']/@content)")  # lacks the site's name
    return one_line(shared or root.xpath("string(//title[not(ancestor::svg)])"))[:LONGEST_TITLE]


def _date(root: Any) -> str:
    declared = [
        meta.get("content", "")
        for meta in root.iter("meta")
        if (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower() in _DATE_NAMES
    ]
    linked = _LINKED_DATA_DATE.findall("".join(root.xpath("//script[@type='application/ld+json']/text()")))
    return agreed_date(declared or linked or root.xpath("//time[@pubdate or @itemprop='datePublished']/@datetime"))
