"""What a result says about its sources, and about the documents that it does not cite."""

from tomds.selection.planner import CANDIDATES
from tomds.selection.points import Point
from tomds.summary.composition import compose
from tomds.summary.reporting import result_of


def test_a_source_has_the_callers_index_offsets_id_and_context(planned, within):
    record = {
        "text": "Never:\n- Moor at the **east** quay",
        "id": 7,
        "title": "Harbour notice",
        "date": "18 April 2024",
    }
    reading = planned(["", record], "Moor")
    ((source,),) = (sentence["sources"] for sentence in result_of(reading, compose(reading, within(20)))["sentences"])
    assert (source["document"], source["id"]) == (1, 7)
    assert record["text"][source["start"] : source["end"]] == "Moor at the **east** quay"
    assert source["context"] == "Harbour notice > 2024-04-18 > Never:"


def test_each_unused_document_has_its_cause(planned, within, row_of, cases):
    reading = planned([cases.A, cases.B, cases.C, cases.A, "", "Мост закрыт."], "1931", "Floods", topic=cases.T)
    bakery = row_of(reading.cluster, "bakery")
    reading.candidates.append(Point(bakery, (bakery,), 0.01, 0.01))
    coverage = result_of(reading, compose(reading, within(6)))["coverage"]
    causes = [None, "not_chosen", "off_topic", "duplicate", "no_text", "not_english"]
    assert [each["unused"] for each in coverage] == causes
    assert [(each["paragraphs"], each["used"]) for each in coverage] == [(1, 1), *[(1, 0)] * 3, (0, 0), (1, 0)]


def test_documents_that_were_never_weighed_are_not_called_off_topic_nor_counted_exactly(planned, within):
    reviews = [f"Buyer {number} liked it." for number in range(100, 110 + CANDIDATES)]
    reading = planned(reviews, *map(str, range(100, 100 + CANDIDATES)), topic="opinions")
    result = result_of(reading, compose(reading, within(4)))
    assert {each["unused"] for each in result["coverage"]} == {None, "not_chosen"}
    assert result["agreeing_is_estimate"]
