import io

from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table


def pdf(*pages):
    """Each page is a list of (x, y, text), or (x, y, text, size), in the order in which the file stores them."""
    canvas = Canvas(buffer := io.BytesIO())
    for page in pages:
        for x, y, text, *size in page:
            canvas.setFont("Courier", *size or [10])  # each character is 0.6 of the size wide
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def grid(rows, columns, drop=12):
    return [(x, 700 - drop * n, text) for n, row in enumerate(rows) for x, text in zip(columns, row, strict=True)]


LEFT = ["The orchard harvest fell to 310", "tonnes because of a late frost", "that killed the blossom."]
RIGHT = ["The island ferry carried more", "passengers than ever before", "over the long summer."]


def test_columns_are_read_one_after_the_other_however_they_are_stored(blocks):
    by_row = grid(zip(LEFT, RIGHT, strict=True), [50, 300])
    for page in (by_row, sorted(by_row, key=lambda item: item[0])):
        assert blocks("a.pdf", pdf([(50, 730, "News", 16), *page])) == ["# News", "\n".join(LEFT), "\n".join(RIGHT)]


def test_a_table_keeps_its_column_names_wrapped_cells_and_gaps(blocks):
    rows = [["Trailer", "Load", "Price"], ["Wren with a", "400", "900"], ["ramp", "", ""], ["Heron", "", "1450"]]
    page = [*grid(rows, [50, 200, 300]), (50, 640, "Order now.")]
    table = "| Trailer | Load | Price |\n| --- | --- | --- |\n| Wren with a ramp | 400 | 900 |\n| Heron |  | 1450 |"
    assert blocks("a.pdf", pdf(page)) == [table, "Order now."]


def test_a_table_keeps_its_header_over_a_page(blocks):
    first = grid([["Van", "Load"], ["Wren", "400"]], [50, 200], drop=18)
    second = grid([["Heron", "750"], ["Stork", "1300"]], [50, 200], drop=18)
    assert blocks("a.pdf", pdf(first, second))[1].strip().startswith("| Van | Load |\n| --- | --- |\n| Heron | 750 |")


def test_an_exponent_is_marked_and_a_footnote_mark_is_dropped(blocks):
    line = [(50, 700, "It held 10"), (110, 704, "6", 6), (120, 700, "cells and cost $450"), (234, 704, "2", 6)]
    assert blocks("a.pdf", pdf([*line, (238, 700, ".")])) == ["It held 10^6 cells and cost $450."]


def test_bullets_and_numbered_clauses_are_not_tables(blocks):
    clauses = grid([["3.1", "Rent is due monthly."], ["3.2", "Pets are not allowed."]], [50, 100])
    assert blocks("a.pdf", pdf(clauses)) == ["3.1 Rent is due monthly.\n3.2 Pets are not allowed."]
    assert blocks("a.pdf", pdf(grid([["·", "Rye"], ["·", "Oats"]], [50, 70]))) == ["- Rye", "- Oats"]


def typeset(*story):
    SimpleDocTemplate(buffer := io.BytesIO()).build(list(story))
    return buffer.getvalue()


def test_the_lines_of_a_cell_stay_together_however_they_are_aligned(blocks):
    rows = [["Dish", "Contains", "Free from"], [Paragraph("The brownie served warm with Vanilla Ice"), "", "nuts"]]
    table = Table([*rows, ["Crumble", "nuts", ""]], [110, 80, 80])
    assert blocks("a.pdf", typeset(table))[0].split("\n")[2:] == [
        "| The brownie served warm with Vanilla Ice |  | nuts |",
        "| Crumble | nuts |  |",
    ]


def test_wide_spaces_in_justified_text_make_no_table(blocks):
    text = "The harvest fell notwithstanding extraordinarily comprehensive precautions against frost. " * 4
    column = Table([[Paragraph(text, ParagraphStyle("justified", alignment=TA_JUSTIFY))]], [150])
    assert blocks("a.pdf", typeset(column))[0].split() == text.split()


def test_a_second_table_has_its_own_column_names(blocks):
    rows = [["Van", "Load"], ["Wren", "400"], ["Prices", ""], ["Van", "Price"], ["Wren", "900"]]
    assert blocks("a.pdf", pdf(grid(rows, [50, 200], drop=18)))[1:] == [
        "Prices",
        "| Van | Price |\n| --- | --- |\n| Wren | 900 |",
    ]


def test_a_table_with_other_columns_is_another_table(blocks):
    first = grid([["Van", "Load"], ["Wren", "400"], ["Heron", "750"]], [50, 300], drop=18)
    second = [(x, y - 64, text) for x, y, text in grid([["Day", "Fee"], ["Monday", "9"]], [120, 200], drop=18)]
    assert blocks("a.pdf", pdf(first + second))[1] == "| Day | Fee |\n| --- | --- |\n| Monday | 9 |"
