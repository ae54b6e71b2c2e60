import json

import pytest

from tomds.errors import OptionError

LEAKS, BURNS = "It leaks from the base after a month.", "It burns the bread on one side."


@pytest.mark.parametrize("name", ["review", "Comment", "What went wrong?"])
@pytest.mark.parametrize("opening", ["", "Exported reviews\n\n", "Exported reviews;;;\n"])
def test_the_prose_column_is_found_and_the_rest_are_context(documents, name, opening):
    text = f"{opening}Product;{name};Rating;Date\nKettle;{LEAKS};2;2024-03-01\nToaster;{BURNS};;01/02/2024\n"
    assert [(each.text, each.title, each.date) for each in documents("a.csv", text)] == [
        (LEAKS, "Product: Kettle; Rating: 2", "2024-03-01"),
        (BURNS, "Product: Toaster; Date: 01/02/2024", ""),
    ]


def test_only_a_tie_asks_for_the_column(documents):
    with pytest.raises(OptionError, match=r"several columns \('pros', 'cons'\).*--column"):
        documents("a.csv", f"pros,cons\n{LEAKS},{BURNS}")
    assert documents("a.csv", f"pros,cons\n{LEAKS},{BURNS}", column="cons")[0].text == BURNS
    assert documents("a.csv", f"question,answer\n{LEAKS},{BURNS}")[0].text == BURNS
    with pytest.raises(OptionError, match=r"no column 'story' \(it has 'pros', 'cons'\)"):
        documents("a.csv", f"pros,cons\n{LEAKS},{BURNS}", column="story")


def test_a_first_row_of_prose_is_not_a_header(documents):
    assert [each.text for each in documents("a.csv", f"1,{LEAKS}\n2,{BURNS}")] == [LEAKS, BURNS]
    assert [each.text for each in documents("a.csv", f"Well, {LEAKS}\n{BURNS}")] == [f"Well, {LEAKS}", BURNS]


def test_a_long_value_is_never_cut_to_fit_the_title(documents):
    [document] = documents("a.csv", f"text,reply,product\n{LEAKS},{BURNS * 20},Kettle")
    assert (document.title, document.text) == ("product: Kettle", f"{LEAKS}\n\n# reply\n\n{BURNS * 20}")


@pytest.mark.parametrize(
    ("file", "text"),
    [("a.csv", "Van,Load\nWren,400\nHeron,"), ("a.json", '[{"Van": "Wren", "Load": 400}, {"Van": "Heron"}]')],
)
def test_a_table_without_prose_is_one_table(blocks, file, text):
    assert blocks(file, text) == ["| Van | Load |\n| --- | --- |\n| Wren | 400 |\n| Heron |  |"]


def test_rows_may_be_wrapped_in_an_object_and_have_nested_fields(documents):
    export = {"count": 1, "reviews": [{"review": LEAKS, "item": {"name": "Kettle"}, "tags": ["a", "b"]}]}
    [document] = documents("a.json", json.dumps(export))
    assert (document.text, document.title) == (LEAKS, "item.name: Kettle; tags: a, b")


def test_a_header_may_have_two_rows(blocks):
    text = "sep=;\nVan;2024;\nName;May;June\nWren;4;5"
    assert blocks("a.csv", text) == ["| Van Name | 2024 May | 2024 June |\n| --- | --- | --- |\n| Wren | 4 | 5 |"]
