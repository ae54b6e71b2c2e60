"""The text of one Word paragraph, as it looks with its tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import qn

from tomds.data.files import scripts
from tomds.data.files.equations import equation
from tomds.data.files.office.word_styles import Properties, Styles, is_on, local_name, value
from tomds.data.files.symbols import in_font

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("vanish", "strike", "dstrike")


def paragraph_text(paragraph: Any, styles: Styles) -> str:
    return "".join(_texts(paragraph, styles, styles.of_paragraph(paragraph, "rPr")))


def is_unseen(properties: Properties) -> bool:
    return any(is_on(properties.get(name)) for name in _UNSEEN) or value(properties.get("rStyle")) == "PlaceholderText"


def _texts(parent: Any, styles: Styles, inherited: Properties) -> Iterator[str]:
    for element in parent:
        name = local_name(element)
        if name in ("oMath", "oMathPara"):
            yield equation(element)
        elif name == "r":
            yield _run(element, styles.of_run(element, inherited))
        elif not name.endswith("Pr"):  # a link, an insertion, a field or a content control
            yield from _texts(element, styles, inherited)


def _run(run: Any, properties: Properties) -> str:
    if is_unseen(properties):
        del run[:]  # with any text box in it, and any footnote's mark
        return ""
    font = properties["rFonts"].get(qn("w:ascii"), "") if "rFonts" in properties else ""
    text = "".join(_character(element, font) for element in run)
    position = value(properties.get("vertAlign"))
    if not text.strip() or position not in ("superscript", "subscript"):
        return text
    if "note" in (value(properties.get("rStyle")) or "").lower():  # a second reference to a footnote
        return ""
    return scripts.raised(text) if position == "superscript" else scripts.lowered(text)


def _character(element: Any, font: str) -> str:
    name = local_name(element)
    if name == "t":
        return in_font(element.text or "", font)
    if name == "sym":
        return in_font(chr(int(element.get(qn("w:char"), "20"), 16)), element.get(qn("w:font"), ""))
    if name == "ruby":
        return "".join(text.text or "" for text in element.iterfind("{*}rubyBase//{*}t"))
    if name == "fldChar" and (box := element.find("{*}ffData/{*}checkBox")) is not None:
        state = box.find("{*}checked")
        return "☒" if is_on(box.find("{*}default") if state is None else state) else "☐"
    return _CHARACTERS.get(name, "")
