import datetime
import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.styles import Font
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tomds.data.files.office import package
from tomds.data.files.office.number_formats import displayed
from tomds.errors import TomdsError


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(*paragraphs):
    document = docx.Document()
    for content in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'm')}>{content}</w:p>"))
    return document


RAISED = '<w:vertAlign w:val="superscript"/>'
SQUARE = "<m:sSup><m:e><m:r><m:t>r</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"


@pytest.mark.parametrize(
    ("middle", "text"),
    [
        (run("500 ", "<w:strike/>") + run("800", '<w:strike w:val="0"/>'), "800"),
        (run("secretly ", "<w:vanish/>") + run("800"), "800"),
        (f"<w:del>{run('4')}</w:del><w:ins>{run('2')}</w:ins>", "2"),
        (run("10") + run("1", RAISED) + run("2", RAISED), "10^12"),
        (run("$450") + run("2", RAISED), "$450"),
        (run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "5 µg"),
        (run("³", '<w:rFonts w:ascii="Symbol"/>') + run("5"), "≥5"),
        (f"<m:oMath><m:r><m:t>π</m:t></m:r>{SQUARE}</m:oMath>", "π r^2"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here')}</w:sdtContent></w:sdt>", ""),
    ],
)
def test_word_gives_what_the_page_shows(blocks, middle, text):
    assert blocks("a.docx", word(run("It is ") + middle + run("."))) == [f"It is {text}."]


def test_a_style_may_hide_text(blocks):
    document = word()
    document.styles.add_style("Draft", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.add_paragraph("Offer 300.", "Draft")
    document.add_paragraph("Ask 800.")
    assert blocks("a.docx", document) == ["Ask 800."]


def test_a_deleted_paragraph_mark_does_not_split_a_sentence(blocks):
    document = word("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run("The fee is not "), run("refunded."))
    assert blocks("a.docx", document) == ["The fee is not refunded."]


def test_word_keeps_headings_lists_and_column_names(documents, blocks):
    document = word()
    document.core_properties.title = "Old template"
    document.add_heading("Tolls", 2)
    for style in ("List Number", "List Bullet 2", "List Number"):
        document.add_paragraph("Pay", style)
    grid = document.add_table(3, 3)
    for cell, text in zip(grid._cells, ["Van", "Day", "Night", "Wren", "", "5", "", "6", "7"], strict=True):
        cell.text = text
    grid.cell(1, 0).merge(grid.cell(2, 0))
    table = "| Van | Day | Night |\n| --- | --- | --- |\n| Wren |  | 5 |\n| Wren | 6 | 7 |"
    assert blocks("a.docx", document) == ["## Tolls", "1. Pay", "   - Pay", "2. Pay", table]
    assert documents("a.docx", document)[0].title == ""
    document.core_properties.title = "Tolls"
    assert documents("a.docx", document)[0].title == "Tolls"


def test_footnotes_follow_the_body_unless_their_mark_is_deleted(blocks):
    mark = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format
    document = word(run("It costs $450") + mark(1) + f"<w:del>{mark(2)}</w:del>")
    notes = "".join(
        f'<w:footnote w:id="{n}"><w:p>{run(text)}</w:p></w:footnote>' for n, text in [(1, "Net."), (2, "Old.")]
    )
    xml = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    assert blocks("a.docx", document) == ["It costs $450", "# Notes", "Net."]


def test_strict_open_xml_is_read(blocks):
    word(run("Shut.")).save(usual := io.BytesIO())
    with zipfile.ZipFile(usual) as source, zipfile.ZipFile(strict := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            part = source.read(name)
            for area in (b"wordprocessingml", b"officeDocument"):
                part = part.replace(b"schemas.openxmlformats.org/%s/2006/" % area, b"purl.oclc.org/ooxml/%s/" % area)
            copy.writestr(name, part)
    assert blocks("a.docx", strict.getvalue()) == ["Shut."]


@pytest.mark.parametrize(
    ("file", "make"), [("a.docx", docx.Document), ("a.pptx", pptx.Presentation), ("a.xlsx", openpyxl.Workbook)]
)
def test_the_unpacked_size_is_limited(documents, monkeypatch, file, make):
    monkeypatch.setattr(package, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(TomdsError, match="unpacks to more than"):
        documents(file, make())


def test_slides_give_titles_bullets_charts_and_notes(documents, blocks):
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(3))
    first.shapes.title.text, first.placeholders[1].text, hidden.shapes.title.text = "Risks", "Floods\nin May", "Draft"
    first.placeholders[1].text_frame.paragraphs[1].level = 1
    first.notes_slide.notes_text_frame.text = "Mention the levee."
    hidden.element.set("show", "0")
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["North"]
    figures.add_series("Growth", [0.15])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, figures)
    chart = "|  | Growth |\n| --- | --- |\n| North | 15% |"
    assert blocks("a.pptx", deck) == ["# Risks", "- Floods", "   - in May", "Mention the levee.", "# Slide 3", chart]
    [document] = documents("a.pptx", deck)
    start = document.text.index("North")
    assert document.place(start, start + 1) == "a.pptx, slide 3"


def test_sheets_give_rows_as_they_are_shown(documents):
    book = openpyxl.Workbook()
    prices, reviews, hidden = book.active, book.create_sheet("Reviews"), book.create_sheet("Pay")
    for row in (["Price list"], [], ["Van", "Cost", "Rebate", "Fee"], ["Wren", 1, 0.15, 9], [None, 2, 0.2, 8]):
        prices.append(row)
    prices.merge_cells("A4:A5")
    prices["C4"].number_format, prices["D5"].font, prices.column_dimensions["B"].hidden = "0%", Font(strike=True), True
    reviews.append(["Product", "Date", "Comment"])
    reviews.append(["Kettle", datetime.date(2024, 2, 1), "It leaks."])
    hidden.append(["Text"])
    hidden.append(["Ann earns a lot."])
    hidden.sheet_state = "hidden"
    table, review = documents("a.xlsx", book)
    assert (
        table.text
        == "Price list\n\n| Van | Rebate | Fee |\n| --- | --- | --- |\n| Wren | 15% | 9 |\n| Wren | 0.2 |  |\n\n"
    )
    assert (review.text, review.title, review.date) == ("It leaks.", "Product: Kettle", "2024-02-01")
    assert review.place(0, 1) == "a.xlsx, sheet Reviews, row 2"
    assert review.location(0) == {"sheet": "Reviews", "row": 2}


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0.0%", "12.5%"),
        (1450, '"$"#,##0.00', "$1,450.00"),
        (-5, "#,##0 [$€-407];[Red](#,##0 [$€-407])", "-5 €"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (42, "00000", "00042"),
        (1e-7, "0.00E+00", "1e-07"),
        (datetime.datetime(2024, 3, 1), "mmm yyyy", "2024-03"),
        (datetime.datetime(2024, 3, 1, 9, 30), "d/m/yy h:mm", "2024-03-01 09:30"),
    ],
)
def test_a_number_is_given_in_its_format(value, pattern, text):
    assert displayed(value, pattern) == text
