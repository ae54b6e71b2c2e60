"""The slides of a PowerPoint file that are shown, each with its tables, charts, diagrams and notes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pptx
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn

from tomds.data.files import markup, scripts
from tomds.data.files.document import FileText
from tomds.data.files.equations import equation
from tomds.data.files.metadata import shown_title
from tomds.data.files.office.number_formats import stored_as_displayed
from tomds.data.files.office.package import opened
from tomds.data.files.symbols import in_font, is_private
from tomds.data.files.tables import Cell, Row, table

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("dt", "ftr", "hdr", "sldNum")
_TRUE = ("1", "true")


def read_slides(file: str, data: bytes) -> FileText:
    with opened(data, "PPTX") as archive:
        deck = pptx.Presentation(archive)
        shown = ((n, slide) for n, slide in enumerate(deck.slides, 1) if slide.element.get("show", "1") in _TRUE)
        pieces = scripts.settle_scripts((number, block) for number, slide in shown for block in _slide(number, slide))
        text = FileText.join(file, "slide", pieces)
        return replace(text, title=shown_title(deck.core_properties.title, text.text))


def _slide(number: int, slide: Any) -> Iterator[str]:
    shapes = list(_shapes(slide.shapes.element))
    title = " ".join(_text(shape) for shape in shapes if _role(shape) in _TITLES).strip()
    blocks = [block for shape in shapes if _role(shape) not in _TITLES for block in _blocks(shape, slide.part)]
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
        blocks += (markup.paragraph(_line(each)) for each in notes.element.iter(qn("a:p")))
    if title or any(blocks):
        yield markup.heading(1, title or f"Slide {number}")  # an untitled slide is not under the last one's title
        yield from blocks


def _shapes(group: Any) -> Iterator[Any]:
    for shape in group:
        properties = shape.find("*/{*}cNvPr")
        if properties is not None and properties.get("hidden") in _TRUE:
            continue
        if shape.tag.endswith(("}grpSp", "}AlternateContent", "}Choice")):
            yield from _shapes(shape)
        elif shape.tag.endswith(("}sp", "}graphicFrame")) and _role(shape) not in _FURNITURE:
            yield shape


def _role(shape: Any) -> str:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _blocks(shape: Any, part: Any) -> Iterator[str]:
    if (grid := shape.find(".//{*}tbl")) is not None:
        yield from (text for _, text in table([_row(row) for row in grid.iterfind("{*}tr")]))
    elif (link := shape.find(".//{*}chart")) is not None:
        yield from _chart(parse_xml(part.related_part(link.get(qn("r:id"))).blob))
    elif (link := shape.find(".//{*}relIds")) is not None:
        diagram = parse_xml(part.related_part(link.get(qn("r:dm"))).blob)
        yield from (markup.list_item(0, _line(each)) for each in diagram.iter(qn("a:p")))
    else:
        yield from _paragraphs(shape, has_bullets=_role(shape) in ("obj", "body"))


def _paragraphs(shape: Any, has_bullets: bool) -> Iterator[str]:
    counts: Counter[int] = Counter()
    for each in shape.iter(qn("a:p")):
        settings, text = each.find("{*}pPr"), _line(each)
        depth = 0 if settings is None else int(settings.get("lvl", 0))
        names = {setting.tag.rpartition("}")[2] for setting in each.iterfind("{*}pPr/*")}
        is_numbered = "buAutoNum" in names
        counts[depth] += is_numbered
        if is_numbered or "buChar" in names or (has_bullets and "buNone" not in names):
            yield markup.list_item(depth, text, counts[depth] if is_numbered else None)
        else:
            yield markup.paragraph(text)


def _row(row: Any) -> Row:
    cells = (cell for cell in row.iterfind("{*}tc") if not {cell.get("hMerge"), cell.get("vMerge")} & set(_TRUE))
    return Row(0, [Cell(_text(cell), int(cell.get("gridSpan", 1)), int(cell.get("rowSpan", 1))) for cell in cells])


def _chart(chart: Any) -> Iterator[str]:
    """Its title, and the figures that it draws."""
    if (title := chart.find("{*}chart/{*}title")) is not None:
        yield markup.paragraph(_text(title))
    series = [each for each in chart.iterfind(".//{*}ser") if each.find("{*}cat") is not None]
    rows = [Row(0, [Cell(""), *(Cell(each.findtext("{*}tx//{*}v", "")) for each in series)], is_header=True)]
    columns = [_points(each.find("{*}val")) for each in series]
    for index, category in _points(series[0].find("{*}cat")).items() if series else ():
        rows.append(Row(0, [Cell(category), *(Cell(column.get(index, "")) for column in columns)]))
    yield from (text for _, text in table(rows))


def _points(values: Any) -> dict[str, str]:
    if values is None or (first := values.find(".//{*}pt")) is None:
        return {}
    pattern = values.findtext(".//{*}formatCode")
    texts = {point.get("idx"): point.findtext("{*}v", "") for point in first.getparent().iterfind("{*}pt")}
    return {index: stored_as_displayed(text, pattern) for index, text in texts.items()} if pattern else texts


def _text(element: Any) -> str:
    return "\n".join(map(_line, element.iter(qn("a:p"))))


def _line(paragraph: Any) -> str:
    return "".join(map(_run, paragraph))


def _run(run: Any) -> str:
    if run.tag.endswith("}m"):
        return equation(run)
    if run.tag.endswith("}br"):
        return "\n"
    text, settings = run.findtext("{*}t", ""), run.find("{*}rPr")
    if settings is None or not text:
        return text
    if settings.get("strike", "noStrike") != "noStrike":
        return ""
    if (font := settings.find("{*}sym" if any(map(is_private, text)) else "{*}latin")) is not None:
        text = in_font(text, font.get("typeface", ""))
    rise = float(settings.get("baseline", "0").rstrip("%"))
    return scripts.raised(text) if rise > 0 else scripts.lowered(text) if rise < 0 else text
