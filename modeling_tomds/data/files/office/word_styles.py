"""A Word file's formatting, which a paragraph or run has of its own or takes from its styles."""

import re
from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import qn

VALUE = qn("w:val")

_OFF = ("0", "false", "off", "none")
_HEADING_NAME = re.compile(r"heading ([1-9])")
_LIST_NAME = re.compile(r"list \w+ ([2-9])")
_DEEPEST_STYLE = 20

Properties = dict[str, Any]  # elements by their local name


class Styles:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in styles.iterfind("{*}style")}
        self._inherited: dict[tuple[str | None, str], Properties] = {}
        lists = {each.get(qn("w:abstractNumId")): each for each in numbering.iterfind("{*}abstractNum")}
        self._lists = {
            each.get(qn("w:numId")): lists.get(value(each.find("{*}abstractNumId")))
            for each in numbering.iterfind("{*}num")
        }
        self._counts: dict[str | None, dict[int, int]] = {}

    def name(self, paragraph: Any) -> str:
        style = self._styles.get(value(paragraph.find("{*}pPr/{*}pStyle")))
        return "" if style is None else (value(style.find("{*}name")) or "").lower()

    def of_paragraph(self, paragraph: Any, kind: str) -> Properties:
        """`kind` is "pPr" for the paragraph's own properties, and "rPr" for those that its runs start from."""
        inherited = self._of_style(value(paragraph.find("{*}pPr/{*}pStyle")), kind)
        return inherited | _by_name(paragraph.find("{*}pPr")) if kind == "pPr" else inherited

    def of_run(self, run: Any, inherited: Properties) -> Properties:
        own = _by_name(run.find("{*}rPr"))
        return inherited | self._of_style(value(own.get("rStyle")), "rPr") | own

    def heading_level(self, paragraph: Any) -> int | None:
        name = self.name(paragraph)
        if named := _HEADING_NAME.fullmatch("heading 1" if name == "title" else name):
            return int(named[1])
        level = value(self.of_paragraph(paragraph, "pPr").get("outlineLvl")) or "9"  # 9 is body text
        return int(level) + 1 if int(level) < 9 else None

    def next_item(self, paragraph: Any) -> tuple[int, int | None] | None:
        """The depth and number (None for a bullet) of a list's item, which is thereby counted."""
        numbering = _by_name(self.of_paragraph(paragraph, "pPr").get("numPr"))
        if (definition := self._lists.get(name := value(numbering.get("numId")))) is None:
            return None
        depth = int(value(numbering.get("ilvl")) or 0)
        level = _by_name(definition.find(f"{{*}}lvl[@{qn('w:ilvl')}='{depth}']"))
        counts = self._counts[name] = {each: n for each, n in self._counts.get(name, {}).items() if each <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else int(value(level.get("start")) or 1)
        nested_style = _LIST_NAME.fullmatch(self.name(paragraph))
        number = None if value(level.get("numFmt")) in ("bullet", "none") else counts[depth]
        return depth or (int(nested_style[1]) - 1 if nested_style else 0), number

    def _of_style(self, name: str | None, kind: str) -> Properties:
        if (name, kind) not in self._inherited:
            chain = [_by_name(style.find(f"{{*}}{kind}")) for style in self._chain(name)]
            self._inherited[name, kind] = {key: each for link in reversed(chain) for key, each in link.items()}
        return self._inherited[name, kind]

    def _chain(self, name: str | None) -> Iterator[Any]:
        for _ in range(_DEEPEST_STYLE):
            if name is None or (style := self._styles.get(name)) is None:
                return
            yield style
            name = value(style.find("{*}basedOn"))


def value(element: Any) -> str | None:
    return None if element is None else element.get(VALUE)


def is_on(switch: Any) -> bool:
    return switch is not None and value(switch) not in _OFF


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _by_name(properties: Any) -> Properties:
    return {} if properties is None else {local_name(each): each for each in properties}
