import pytest

from tomds.app.page import render_page
from tomds.data.files import FileText, Sources

sync_api = pytest.importorskip("playwright.sync_api")

SCRIPT = "</div><script>document.title = 'ran'</script><img src=x>"
OPENED, CLOSED, BECAUSE = "The bridge opened in 1931.", "It closed in 1987", "because the river rose."
REPAIRS = f"Repairs took 14 months {SCRIPT}."


@pytest.fixture
def show(browser, tmp_path):
    page = browser.new_page()
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    path = tmp_path / "page.html"

    def show(html):
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert (requests, errors) == ([path.as_uri()], [])


def example_page(filler_lines):
    # Each emoji is one code point but two UTF-16 units.
    filler = "The allotments grew beans 🌱🌱.\n" * filler_lines
    texts = [f"{filler}{OPENED} {CLOSED} {BECAUSE}\n{filler}", f"{filler}{REPAIRS}\n"]
    documents = [
        FileText.join(file, "line", enumerate(text.splitlines(keepends=True), 1))
        for file, text in zip(["a.txt", "<b>.txt"], texts, strict=True)
    ]

    def span(document, words):
        start = texts[document].index(words)
        return {"document": document, "start": start, "end": start + len(words)}

    def paragraph(document, units, heads, relations):
        edus = [[span(document, unit)["start"], span(document, unit)["end"]] for unit in units]
        return {**span(document, " ".join(units)), "score": 0.5, "edus": edus, "heads": heads, "relations": relations}

    sentences = [
        {"text": "It dates from 1931.", "sources": [span(0, OPENED)]},
        {"text": f"It was repaired. {SCRIPT}", "sources": [span(0, f"{OPENED} {CLOSED}"), span(1, REPAIRS)]},
    ]
    paragraphs = [
        paragraph(0, [OPENED, CLOSED, BECAUSE], [-1, 0, 1], ["root", "elaboration", "cause"]),
        paragraph(1, [REPAIRS], [-1], ["root"]),
    ]
    analysis = {"paragraphs": paragraphs, "graph": [[0, 1]]}
    return render_page({"status": "ok", "sentences": sentences}, analysis, Sources(documents, {}), SCRIPT)


@pytest.mark.parametrize("filler_lines", [100, 100_000])
def test_choosing_a_sentence_highlights_exactly_its_evidence(show, filler_lines):
    html = example_page(filler_lines)
    assert len(html) < 30_000
    page = show(html)
    evidence = page.locator("mark.chosen")

    page.locator(".sentence").first.click()
    assert evidence.all_text_contents() == [OPENED]
    assert page.locator("#references .chosen").all_text_contents() == [f"a.txt, line {filler_lines + 1}"]
    sync_api.expect(evidence).to_be_in_viewport()

    page.locator(".sentence").last.press("Enter")
    assert "".join(evidence.all_text_contents()) == f"{OPENED} {CLOSED}{REPAIRS}"
    page.locator("#next").click()
    sync_api.expect(evidence.last).to_be_in_viewport()


def test_selected_paragraphs_are_shown_as_trees(show):
    page = show(example_page(1))
    page.get_by_role("button", name="Selected paragraphs (2)").click()
    assert page.locator("#paragraph-1 li li li").inner_text() == f"cause {BECAUSE}"
    assert "depends on paragraph 1" in page.locator("#paragraph-2 h2").inner_text()


def test_markup_in_users_text_stays_text(show):
    page = show(example_page(1))
    assert page.title() == page.locator("h1").inner_text() == SCRIPT
    assert page.locator("script").count() == 1 and page.locator("img, b").count() == 0


def test_the_command_writes_a_working_page(show, tomds, tmp_path):
    tomds("summarize", "--model", "lead", "--html", "out.html", stdin=OPENED.encode())
    page = show((tmp_path / "out.html").read_text(encoding="utf-8"))
    page.locator(".sentence").click()
    assert page.locator("mark.chosen").inner_text() == OPENED


def test_a_page_without_a_summary_says_why(show):
    page = show(render_page({"status": "nothing_relevant", "sentences": []}, None, Sources([], {}), "volcanoes"))
    assert page.locator("#summary").inner_text() == "The documents say nothing about this topic."
