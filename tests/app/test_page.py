import pytest

from tomds.app.page import render_page
from tomds.data.files import FileText, Sources
from tomds.result import build_result

sync_api = pytest.importorskip("playwright.sync_api")

SCRIPT = "</div><script>document.title = 'ran'</script><img src=x>"
OPENED, CLOSED, BECAUSE = "The bridge opened in 1931.", "It closed in 1987", "because the river rose."
PHONE = {"width": 375, "height": 667}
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
    assert (set(requests), errors) == ({path.as_uri()}, [])


def example_page(filler_lines, whole_sources=False, repeats=1):
    # Each emoji is one code point but two UTF-16 units.
    filler = "The allotments grew beans 🌱🌱.\n" * filler_lines
    texts = [f"{filler}{OPENED} {CLOSED} {BECAUSE}\n{filler}", f"{filler}{REPAIRS}\n"]
    documents = [
        FileText.join(file, "line", enumerate(text.splitlines(keepends=True), 1))
        for file, text in zip(["a.txt", "<b>.txt"], texts, strict=True)
    ]

    def span(document, words):
        start = texts[document].index(words)
        return {"document": document, "start": start, "end": start + len(words), "id": None, "context": SCRIPT}

    def paragraph(document, units, heads, relations):
        edus = [[span(document, unit)["start"], span(document, unit)["end"]] for unit in units]
        return {**span(document, " ".join(units)), "score": 0.5, "edus": edus, "heads": heads, "relations": relations}

    sentences = [
        {"text": "It dates from 1931.", "sources": [span(0, OPENED)], "agreeing": [0, 1]},
        {"text": f"It was repaired. {SCRIPT}", "sources": [span(0, f"{OPENED} {CLOSED}"), span(1, REPAIRS)]},
    ]
    paragraphs = [
        paragraph(0, [OPENED, CLOSED, BECAUSE], [-1, 0, 1], ["root", "elaboration", "cause"]),
        paragraph(1, [REPAIRS], [-1], ["root"]),
    ]
    analysis = {"paragraphs": paragraphs, "graph": [[0, 1]]}
    conflict = {"sources": [span(0, BECAUSE), span(1, REPAIRS)], "latest": 1}
    result = build_result("ok", sentences * repeats, [{"paragraphs": 1, "used": 1}] * 2, [conflict])
    return render_page(result, analysis, Sources(documents, {}), SCRIPT, whole_sources)


@pytest.mark.parametrize("filler_lines", [100, 100_000])
def test_choosing_a_sentence_highlights_exactly_its_evidence(show, filler_lines):
    html = example_page(filler_lines)
    assert len(html) < 30_000
    page = show(html)
    evidence = page.locator("mark.chosen")

    page.locator(".sentence").first.click()
    assert evidence.all_text_contents() == [OPENED]
    assert page.locator("#references .chosen").all_text_contents() == [f"[1] a.txt, line {filler_lines + 1}"]
    sync_api.expect(evidence).to_be_in_viewport()

    page.locator(".sentence").last.press("Enter")
    assert "".join(evidence.all_text_contents()) == f"{OPENED} {CLOSED}{REPAIRS}"
    page.locator("#next").click()
    sync_api.expect(evidence.last).to_be_in_viewport()


@pytest.mark.parametrize("size", [{"width": 1280, "height": 720}, PHONE])
def test_a_reference_shows_its_passage_and_the_files_name_stays_in_view(show, size):
    page = show(example_page(300, whole_sources=True))
    page.set_viewport_size(size)
    for link, words, place in [
        ("#summary a >> nth=-1", REPAIRS, "<b>.txt"),
        ("#references a >> nth=0", OPENED, "a.txt"),
    ]:
        page.locator(link).click()
        assert page.locator("mark.chosen").first.inner_text() == words
        sync_api.expect(page.locator("mark.chosen").first).to_be_in_viewport()
        sync_api.expect(page.locator("#places").get_by_text(f"{place}, line 301").first).to_be_in_viewport()


def test_copying_keeps_the_references_by_button_or_by_hand(show, paste):
    page = show(example_page(1))
    summary = f"It dates from 1931. [1] (2 of 2 documents) It was repaired. {SCRIPT} [1][2]"
    references = "[1] a.txt, line 2\n[2] <b>.txt, line 2"
    page.get_by_role("button", name="Copy").click()
    assert paste() == f"{summary}\n\n{references}"
    page.locator("main").select_text()
    page.keyboard.press("Control+C")
    assert summary in paste() and references in paste()


def test_a_long_summary_is_printed_whole_with_its_references(show, printed_text):
    page = show(example_page(1, repeats=60))
    text = printed_text(page)
    assert text.count("It dates from 1931. [1]") == 60 and "[1] a.txt, line 2 [2] <b>.txt, line 2" in text
    assert "Copy" not in text
    page.evaluate("addEventListener('beforeprint', () => document.title = 'printing')")
    page.get_by_role("button", name="Print").click()
    sync_api.expect(page).to_have_title("printing")


def test_a_saved_page_works_as_the_first_did(show):
    page = show(example_page(1))
    page.locator(".sentence").last.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    page = show(download.value.path().read_text(encoding="utf-8"))
    assert page.locator(".chosen").count() == 0 and page.locator("meta[name=generator][content=tomds]").count() == 1
    page.locator(".sentence").first.click()
    assert page.locator("mark.chosen").all_text_contents() == [OPENED]


def test_a_conflicts_versions_stand_side_by_side_even_on_a_phone(show):
    page = show(example_page(1))
    page.set_viewport_size(PHONE)
    earlier, latest = page.locator(".conflict figure").all()
    assert page.locator("blockquote").all_text_contents() == [BECAUSE, REPAIRS]
    assert earlier.bounding_box()["y"] == latest.bounding_box()["y"]
    assert "Latest" in latest.inner_text() and "Latest" not in earlier.inner_text()
    earlier.get_by_role("link").click()
    assert page.locator("mark.chosen").inner_text() == BECAUSE


def test_the_passages_read_are_shown_as_trees(show):
    page = show(example_page(1))
    page.get_by_role("button", name="Passages read (2)").click()
    assert page.locator("#paragraph-1 li li li").inner_text() == f"cause {BECAUSE}"
    assert "50% chance of use · depends on passage 1" in page.locator("#paragraph-2 h2").inner_text()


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
    page = show(render_page(build_result("nothing_relevant"), None, Sources([], {}), "volcanoes"))
    assert page.locator("#summary").inner_text() == "The documents say nothing about this topic."
