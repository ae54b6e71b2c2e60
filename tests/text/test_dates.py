import pytest


@pytest.mark.parametrize(
    ("opening", "date"),
    [
        ("---\ndate: 2024-04-03\n---\n", "2024-04-03"),
        ("From: Ann\nDate: Wed, 3 Apr 2024 23:30:00 -0800\nSubject: Quay\n\n", "2024-04-03"),
        ("# Notice\n\nLast updated: April 3rd, 2024\n\n", "2024-04-03"),
        ("Published 1 May 2020\nUpdated 13/04/2024\n\n", "2024-04-13"),
        ("Notice\n3 April 2024\n\n", "2024-04-03"),
        ("Bulletin, November 2021\n\n", "2021-11"),
        ("Minutes, January 25-26, 2011\n\n", "2011-01-26"),
        ("Harbour rules (2021)\n\n", "2021"),
        ("ALDWICK, 9 September 2024 — ", "2024-09-09"),
        ("NEW YORK, Sept. 9, 2024 (Reuters) - ", "2024-09-09"),
        ("LONDON (AP) — ", ""),
        ("Date: 03/04/2024\n\n", ""),
        ("Date: 31 February 2024\n\n", ""),
        ("The 1987 flood\n\n", ""),
        ("It opened on 3 April 2024. ", ""),
    ],
)
def test_a_document_has_its_date(read, opening, date):
    sentence = read(opening + "The quay is shut.")["The quay is shut."]
    assert (sentence.context.date, sentence.start) == (date, len(opening))


@pytest.mark.parametrize(
    ("given", "date"), [("2020", "2020"), ("2020-02-01T10:00:00", "2020-02-01"), ("1 Feb 2020", "2020-02-01")]
)
def test_the_date_of_a_record_comes_first(read, given, date):
    assert read("Updated 3 May 2024\n\nIt is shut.", date=given)["It is shut."].context.date == date


@pytest.mark.parametrize("document", ["WARNING — It is shut.", "DEADLINE, 3 May 2024 — Send it in."])
def test_a_label_is_no_dateline(read, document):
    assert list(read(document)) == [document]
