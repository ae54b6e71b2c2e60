import re
import shutil
from dataclasses import replace

import pytest

from tomds.errors import TomdsError
from tomds.evaluation.rating.key import Key
from tomds.evaluation.rating.ratings import rated_reports
from tomds.evaluation.rating.sheet import write_sheet
from tomds.evaluation.scoring import evaluate
from tomds.evaluation.systems import function_system
from tomds.evaluation.tables import render_text
from tomds.text.documents import Document

SUMMARIES = {"careful": "Floods closed it.", "twin": "Floods  closed it.\n", "careless": "Fire closed it."}
MARKUP = "</p><script>document.title = 'run'</script>\n## Item 0000-1"


@pytest.fixture
def report(examples):
    documents = ["Floods closed it.", Document(MARKUP, 7, "Notice", "2024-04-18")]
    rows = [replace(examples[0], topic=f"topic {n}", documents=documents, max_words=10 + n) for n in range(8)]
    return evaluate(rows, [function_system(name, lambda *_, text=text: text) for name, text in SUMMARIES.items()])


@pytest.fixture
def sheet(report, tmp_path):
    write_sheet({"data": report}, tmp_path / "round")
    return tmp_path / "round"


@pytest.fixture
def key(sheet):
    return Key.load(sheet.with_suffix(".key.json"))


def answers(file, floods="5 0", fire="2 1"):
    """The lines of a rater who sees only the sheet."""
    lines = []
    for item in re.split(r"(?m)^## Item ", file.read_text("utf-8"))[1:]:
        for letter, word in re.findall(r"(?m)^### Summary (\w)\n\n +(\w+)", item):
            lines.append(f"{item.split()[0]} {letter} {floods if word == 'Floods' else fire}")
    return lines


def overview_of(key, folder, *raters):
    files = [folder / f"rater{number}.txt" for number in range(len(raters))]
    for file, lines in zip(files, raters, strict=True):
        file.write_text("\n".join(lines), encoding="utf-8-sig")
    return rated_reports(key, files)["data"].to_dict()


def test_the_sheet_is_anonymous_and_shuffled_and_shows_a_summary_once(sheet):
    text = (sheet / "sheet.txt").read_text("utf-8")
    assert not any(name in file.read_text("utf-8") for name in SUMMARIES for file in sheet.iterdir())
    assert len(answers(sheet / "sheet.txt")) == 2 * 8
    assert {line.split()[1] for line in answers(sheet / "sheet.txt") if line.endswith("5 0")} == {"A", "B"}
    topics = list(dict.fromkeys(re.findall(r"Topic: topic (\d)\nWord limit: 1\1", text)))
    assert topics != sorted(topics) == list("01234567")
    assert "### Document 2 · Notice · 2024-04-18" in text


def test_the_key_gives_the_report_back_and_the_same_report_the_same_sheet(key, report):
    assert key == Key.shuffle({"data": report})


def test_an_earlier_key_is_not_overwritten(sheet, report):
    shutil.rmtree(sheet)
    with pytest.raises(TomdsError, match="key of an earlier sheet"):
        write_sheet({"data": report}, sheet)


def test_ratings_reach_their_systems_and_raters_are_averaged(sheet, key, tmp_path):
    first, second = answers(sheet / "sheet.txt"), answers(sheet / "sheet.txt", "4 0", "4 0")
    overview = overview_of(key, tmp_path, ["# Ann", "", *first], [line.lower() for line in second])
    rows = overview["systems"]
    measures = {name: (row["rating"], row["rated_good"], row["with_false_sentence"]) for name, row in rows.items()}
    assert measures == {"careful": (4.5, 100, 0), "twin": (4.5, 100, 0), "careless": (3, 50, 50)}
    assert rows["careless"]["differences"]["rating"] == {"mean": -1.5, "low": -1.5, "high": -1.5}
    assert overview["standings"]["rating"] == {"best": "careful", "level": ["twin"], "behind": ["careless"]}
    assert "-1.50 [-1.50, -1.50]" in render_text(overview)


def test_parts_are_bounded_and_each_can_have_its_own_rater(report, tmp_path):
    write_sheet({"data": report}, tmp_path / "round", part_words=500)
    parts = sorted(tmp_path.glob("round/*.txt"))
    assert 1 < len(parts) < 8
    assert max(len(part.read_text("utf-8").split()) for part in parts) <= 500
    overview = overview_of(Key.load(tmp_path / "round.key.json"), tmp_path, *map(answers, parts))
    assert overview["systems"]["careless"]["rating"] == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ITEM A 4", "line 1: expected ITEM LETTER RATING FALSE_SENTENCES"),
        ("ITEM A _ _", "line 1: the rating must be a whole number from 1 to 5, not '_'"),
        ("ITEM A 6 0", "line 1: the rating must"),
        ("ITEM A 4 -1", "line 1: the false sentences must"),
        ("ITEM C 4 0", "line 1: item .* has no summary 'C', only A, B"),
        ("zzzz-1 A 4 0", "line 1: there is no item 'zzzz-1'"),
        ("ITEM B 4 0", "line 2: .* B is rated twice"),
        ("", "it lacks .*-1 A$"),
    ],
)
def test_a_bad_line_is_named(sheet, key, tmp_path, line, message):
    first, *others = answers(sheet / "sheet.txt")
    with pytest.raises(TomdsError, match=f"rater0.txt.*{message}"):
        overview_of(key, tmp_path, [line.replace("ITEM", first.split()[0]), *others])


@pytest.mark.parametrize(("start", "message"), [(2, "no file rates 1 of the 8 items: .*-1$"), (16, "holds no ratings")])
def test_missing_items_are_named(sheet, key, tmp_path, start, message):
    with pytest.raises(TomdsError, match=message):
        overview_of(key, tmp_path, answers(sheet / "sheet.txt")[start:])


def test_a_person_rates_on_the_page_comes_back_and_saves(sheet, key, browser):
    page = browser.new_page()
    # A file's local storage is not always there at once after a reload, so the page gets an origin. Nothing is sent.
    page.route("**/*", lambda route: route.fulfill(path=sheet / "sheet.html"))
    page.goto("http://localhost/sheet.html")
    assert page.title() == "Blind rating"
    assert page.locator(".documents .text").nth(1).inner_text() == MARKUP
    assert page.locator("#save").is_disabled()
    for summary in page.locator("fieldset").all():
        is_false = "Fire" in summary.inner_text()
        summary.get_by_role("radio", name="2" if is_false else "5").check()
        summary.get_by_label("False sentences").fill(str(int(is_false)))
    page.reload()
    assert page.locator("output").inner_text() == "8 of 8 items rated"
    with page.expect_download() as download:
        page.click("#save")
    rows = rated_reports(key, [download.value.path()])["data"].to_dict()["systems"]
    assert [(row["rating"], row["with_false_sentence"]) for row in rows.values()] == [(5, 0), (5, 0), (2, 100)]
