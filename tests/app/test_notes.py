import pytest

from tomds.app.citations import CitedSummary
from tomds.app.notes import unused_notes
from tomds.data.files import FileText
from tomds.result import build_result

TEXT = "It is easy to set up."


def rows(file, count):
    return [FileText.join(file, "row", [(number, TEXT)]) for number in range(2, count + 2)]


def coverage(reasons):
    return [{"paragraphs": 1, "used": int(reason is None), "unused": reason} for reason in reasons]


def test_unused_documents_are_grouped_by_reason_however_many_there_are():
    documents = rows("reviews.csv", 350) + [rows(f"{number}.txt", 1)[0] for number in range(500)]
    reasons = [None, "not_english", "not_english", *["not_chosen"] * 347, "duplicate", *["off_topic"] * 499]
    assert unused_notes(build_result("ok", coverage=coverage(reasons)), documents) == [
        "Not used (not in English): reviews.csv, row 3; reviews.csv, row 4",
        f"Not used (off the topic): {'; '.join(f'{number}.txt' for number in range(1, 10))}; and 490 more files",
        "Not used (repeats another document): 0.txt",
        "Not used (other passages were chosen): 347 of the 350 in reviews.csv",
    ]


@pytest.mark.parametrize(
    ("agreeing", "is_estimate", "shown"),
    [(1, True, ""), (23, False, " (23 of 350 documents)"), (23, True, " (at least 23 of 350 documents)")],
)
def test_agreement_is_counted_among_the_documents_with_text(agreeing, is_estimate, shown):
    source = {"document": 0, "start": 0, "end": len(TEXT), "id": None, "context": ""}
    sentence = {"text": TEXT, "sources": [source], "agreeing": list(range(agreeing))}
    result = build_result("ok", [sentence], coverage([None, *["not_chosen"] * 349, "no_text"]))
    summary = CitedSummary({**result, "agreeing_is_estimate": is_estimate}, rows("reviews.csv", 351))
    assert summary.as_text() == f"{TEXT} [1]{shown}\n\n[1] reviews.csv, row 2"
