import csv
import io
import json
import textwrap

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomds.data.files.formats import DOCUMENT_SUFFIXES, read_documents
from tomds.errors import TomdsError
from tomds.text.paragraphs import read_paragraphs

PROSE = [
    "The Orlen Bridge opened in 1931. It is 412 metres long and carries two tram lines over the Vesk River.",
    "Floods closed the bridge in 1987. Repairs took 14 months and cost £3.5 million, which the town’s mayor called "
    "“a naïve estimate” at the time.",
    "The café on Tarn Street sells rye bread to the tram drivers. It added a second oven last spring.",
]
TEXT = "\n\n".join(PROSE)
WRAPPED = "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in PROSE)
PAGE = """<!DOCTYPE html>
<html><head><title>Floods closed the bridge</title><script>var notice = "Floods closed the bridge";</script></head>
<body><nav><a href="/">Front page</a> <a href="/weather">Weather</a></nav>
<main>
{}
</main><footer>Printed by the Vesk Courier.</footer></body></html>"""
HTML = PAGE.format("\n".join(f"<p>{textwrap.fill(paragraph, 60)}</p>" for paragraph in PROSE))


def paragraphs(file, data, **options):
    documents = read_documents(file, data.encode() if isinstance(data, str) else data, **options)
    return [paragraph.text for paragraph in read_paragraphs([document.text for document in documents])]


def place_of(words, file, data):
    documents = read_documents(file, data.encode() if isinstance(data, str) else data)
    [document] = [document for document in documents if words in document.text]
    start = document.text.index(words)
    return document.place(start, start + len(words))


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def word_file(texts):
    document = docx.Document()
    for text in texts:
        document.add_paragraph(text)
    return document


def table(rows, delimiter=","):
    csv.writer(buffer := io.StringIO(), delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encoding_and_line_ends_change_nothing(encoding, line_end):
    data = WRAPPED.replace("\n", line_end).encode(encoding)
    assert paragraphs("a.txt", data) == PROSE
    assert place_of("The café", "a.txt", data) == "a.txt, line 7"


SAME_PROSE = {
    "a.txt": "\n".join(PROSE),
    "colours.log": f"\x1b[1;32m{TEXT}\x1b[0m",
    "padded.md": TEXT + "\0",
    "a.md": "---\ntitle: Notes\n---\n" + WRAPPED.replace("412", "**412**").replace("rye", "[rye](rye.html)"),
    "a.html": HTML.replace("412", "<b>412</b>").replace("£", "&pound;"),
    "page without a suffix": HTML,
    "a.docx": saved(word_file(PROSE)),
    "word file without a suffix": saved(word_file(PROSE)),
    "a.jsonl": "\n\n".join(json.dumps({"id": 1, "text": text}) for text in PROSE),
    "a.json": json.dumps([{"body": text} for text in PROSE], indent=2),
    "indented.jsonl": "\n".join(json.dumps({"text": text}, indent=2) for text in PROSE),
    "a.csv": table([["id", "text"], *enumerate(PROSE)]),
    "semicolons.csv": table([["Cuttings"], [], ["id", " Text "], *enumerate(PROSE), ["", ""]], ";"),
    "one column.csv": "\n".join(["text", *PROSE]),
    "A.TSV": table([["id", "text"], [1, WRAPPED]], "\t"),
}


@pytest.mark.parametrize("file", SAME_PROSE)
def test_every_format_gives_the_same_paragraphs(file):
    assert paragraphs(file, SAME_PROSE[file]) == PROSE


@pytest.mark.parametrize(
    ("file", "place"),
    [
        ("a.md", "line 10"),
        ("a.html", "line 10"),
        ("a.docx", "paragraph 3"),
        ("a.jsonl", "row 3"),
        ("a.csv", "row 4"),
        ("semicolons.csv", "row 6"),
    ],
)
def test_an_offset_leads_back_to_its_place(file, place):
    assert place_of("The café", file, SAME_PROSE[file]) == f"{file}, {place}"


def test_a_place_in_html_spans_the_lines_of_the_source():
    assert place_of(PROSE[1], "a.html", HTML) == "a.html, lines 7-9"


def test_the_encoding_option_settles_ambiguous_bytes(caplog):
    data = "Boats moor at Łęgów Quay.".encode("cp1250")
    assert paragraphs("a.txt", data, encoding="cp1250") == ["Boats moor at Łęgów Quay."]
    assert not caplog.text
    paragraphs("a.txt", data)
    assert "a.txt: read as windows-1252; if that is wrong, give --encoding" in caplog.text
    with pytest.raises(TomdsError, match="not in the encoding given"):
        paragraphs("a.txt", data, encoding="utf-8")


@pytest.mark.parametrize(
    ("declared", "actual", "text"),
    [
        ("windows-1250", "cp1250", "The boats moor at Łęgów Quay."),
        ("iso-8859-1", "cp1252", "The mayor called it “a naïve estimate”."),  # as browsers read it
        ("windows-1250", "utf-8", "The boats moor at Łęgów Quay."),  # saved again by an editor
    ],
)
def test_a_page_is_read_in_the_charset_that_it_declares(declared, actual, text, caplog):
    page = PAGE.format(f"<p>{text}</p>").replace("<head>", f'<head><meta charset="{declared}">')
    assert paragraphs("a.html", page.encode(actual)) == [text]
    assert "--encoding" not in caplog.text


@pytest.mark.parametrize("joint", ["\n\n", "\n\t"], ids=["gaps", "indents"])
def test_pdf_paragraphs_are_found_from_the_layout(make_pdf, joint):
    data = make_pdf(WRAPPED.replace("\n\n", joint).split("\n"))
    assert read_documents("a.pdf", data)[0].text == WRAPPED + "\n\f"
    assert paragraphs("a.pdf", data) == PROSE


def test_pdf_furniture_and_hyphens_do_not_break_a_sentence(make_pdf):
    data = make_pdf(
        [
            "Annual report",
            "",
            "The Orlen Bridge over the Vesk River was recon-",
            "structed in steel and concrete after",
            "1",
        ],
        ["Annual report", "", "the great flood of 1987.", "", "2"],
    )
    assert paragraphs("a.pdf", data) == [
        "The Orlen Bridge over the Vesk River was reconstructed in steel and concrete after the great flood of 1987."
    ]
    assert place_of("great flood", "a.pdf", data) == "a.pdf, page 2"


def test_scanned_pages_are_named(make_pdf, caplog):
    assert paragraphs("a.pdf", make_pdf(None, ["The bridge is shut."], [])) == ["The bridge is shut."]
    assert caplog.messages == ["a.pdf: scanned pages have no text layer and were not read: 1"]


@pytest.mark.parametrize(
    ("file", "data", "message"),
    [
        ("a.pdf", "%PDF-1.4 cut short", "is damaged"),
        ("a.docx", "plain text", "is not in DOCX format"),
        ("a.txt", bytes(range(256)), "is binary"),
        ("a.rtf", r"{\rtf1\ansi Hello}", "Rich Text Format"),
        ("a.png", b"\x89PNG\r\n", "is an image"),
        ("drawing", '<?xml version="1.0"?><svg><text>Shut.</text></svg>', "is an image"),
        ("a.pptx", "plain text", "is not in PPTX format"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1", "old Office format"),
        ("a.srt", "The bridge is shut.", "no timed captions"),
        ("a.eml", "The bridge is shut.", "not a mail message"),
        pytest.param("a.html", "<div>" * 3000 + "Shut.", "nested too deeply", id="deep HTML"),
        pytest.param("a.json", "[" * 100_000, "nested too deeply", id="deep JSON"),
        ("a.csv", "id,text\n1,Shut, for now.", "row 2: has more cells than the header"),
        ("a.csv", 'id,text\n1,Open.\n2,"Shut.\n3,Open.', "row 3: not valid CSV"),
        ("a.jsonl", '{"text": "Shut."}\n{"text": oops}', "line 2: not valid JSON"),
        ("a.json", '[{"text": "Shut."},\n{"text": oops}]', "line 2: not valid JSON"),
        ("a.csv", "Text,text\nOpen.,Shut.", "more than one column named 'text'"),
        ("a.csv", "id,text\n1,", "has no row with any text"),
        ("a.jsonl", '{"text": 4}', "line 1: field 'text' must be a text"),
        ("a.jsonl", '{"documents": []}', "tomds batch"),
    ],
)
def test_a_bad_file_gets_its_cause(file, data, message):
    with pytest.raises(TomdsError, match=message):
        paragraphs(file, data)


def test_the_column_option_picks_the_text():
    assert paragraphs("a.csv", "text,Story\nNo.,The bridge is shut.", column="story") == ["The bridge is shut."]


MARKUP = ["<table>", "<tr>", "<td colspan=2>", "<sup>", "<li>", "<math>", "<pre>", "<blockquote>", "> ", "*", "2"]
MARKUP += ["From: a\n", "Content-Type: multipart/mixed; ", "0:01 --> 0:02\n", "<v A>", "---\na:", "}", ";"]
MARKUP += ["<p>", "</p>", "<div>", "<!--", "<![", "<br>"]
MARKUP += ["|", "|-|", "\n", "\r", '"', ",", "[", "{", "text", "~~", "\0"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.sampled_from(DOCUMENT_SUFFIXES),
    st.binary() | st.lists(st.sampled_from(MARKUP) | st.text(max_size=8), max_size=30).map("".join).map(str.encode),
)
def test_any_file_gives_places_or_a_clear_error(suffix, data):
    try:
        documents = read_documents(f"a{suffix}", data)
    except TomdsError as error:
        assert str(error)
        return
    for document in (each for each in documents if each.unit != "time"):
        assert all(1 <= document.number_at(offset) <= len(data) for offset in range(len(document.text)))
