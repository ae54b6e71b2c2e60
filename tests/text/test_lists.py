import pytest


@pytest.mark.parametrize("lead_in", ["Do not take:", "Do not take", "Never take any of the following."])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("markers", [("- ", "- "), ("1. ", "2. "), ("(a) ", "(b) "), ("•", "•"), ("i) ", "ii) ")])
def test_items_have_their_lead_in(read, lead_in, gap, markers):
    found = read(f"It thins the blood.\n\n{lead_in}{gap}{markers[0]}aspirin\n{markers[1]}Juice\n\nStore it cold.")
    for text in ("aspirin", "Juice"):
        assert (found[text].form, found[text].context.text) == ("item", lead_in)
    assert found["Store it cold."].context.text == ""


@pytest.mark.parametrize("items", [("aspirin", "ibuprofen", "grapefruit juice"), ("Take aspirin.", "Drive home.")])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_unmarked_lines_after_a_colon_are_items(read, items, gap):
    found = read(f"While you are being treated, avoid:{gap}" + "\n".join(items) + "\n\nStore it cold.")
    assert {found[item].context.lead_in for item in items} == {"While you are being treated, avoid:"}
    assert found["Store it cold."].context.lead_in == ""


@pytest.mark.parametrize("items", ["- Drugs\n  - Aspirin\n- Juice", "1. Drugs\n(a) Aspirin\n2. Juice"])
def test_a_nested_item_keeps_the_outer_lead_in(read, items):
    found = read("Avoid:\n" + items)
    assert [found[text].context.lead_in for text in ("Aspirin", "Juice")] == ["Avoid: Drugs", "Avoid:"]


def test_a_value_has_its_label(read):
    found = read("Invoice summary\nTotal amount due in dollars\n4500\nDays until payment is due\n30")
    assert found["4500"].context.text == "Invoice summary > Total amount due in dollars"
    assert found["30"].context.lead_in == "Days until payment is due"


@pytest.mark.parametrize(
    "table",
    [
        "| Model | Axles | Load (kg) |\n|---|:-:|--:|\n| **Heron** | | 750 |",
        "Model | Axles | Load (kg)\n--- | --- | ---\nHeron | | 750",
        "Model\tAxles\tLoad (kg)\nHeron\t\t750",
    ],
)
def test_a_row_names_its_columns(read, table):
    row = read(f"Our trailers:\n\n{table}")["Model: Heron; Load (kg): 750"]
    assert (row.form, row.context.lead_in) == ("row", "Our trailers:")


@pytest.mark.parametrize("table", ["| | 2023 |\n|-|-|\n| Sales | 5 |", "\t2023\nSales\t5"])
def test_an_empty_corner_gives_the_label_alone(read, table):
    assert "Sales; 2023: 5" in read(table)


def test_pairs_without_a_header_stay_pairs(read):
    assert list(read("Weight\t12\nHeight\t30")) == ["Weight: 12", "Height: 30"]


def test_code_joins_the_sentence_that_introduces_it(read):
    document = "It is easy. Run this:\n\n```sh\ncd quay\n# build it\n```\n\nThen wait."
    sentence = read(document)["Run this: `cd quay; # build it`"]
    assert document[sentence.start : sentence.end] == "Run this:\n\n```sh\ncd quay\n# build it\n```"


def test_long_code_and_long_cells_stay_bounded(read):
    filler = " ".join(f"w{place}" for place in range(900))
    for document in (f"Run:\n```\n{filler}\n```", f"| Id | Text |\n|-|-|\n| 1 | {filler} |"):
        lengths = [len(text.split()) for text in read(document)]
        assert max(lengths) < 110
        assert sum(lengths) > 900


def test_a_run_of_bare_lines_has_its_first_as_lead_in(read):
    assert read("Do not bring\nKnives\nAerosols\n\nArrive early.")["Aerosols"].context.lead_in == "Do not bring"
    plans = read("Basic plan\nOne user\nNo support\n\nPro plan\nTen users\nPhone support")
    assert [plans[text].context.text for text in ("No support", "Ten users")] == ["Basic plan", "Pro plan"]
