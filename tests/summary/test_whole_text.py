"""Citing, checking and mending text that was written all at once."""

from types import SimpleNamespace

import pytest

from tomds import TomdsError
from tomds.selection.cluster import Cluster
from tomds.summary.alignment import aligned
from tomds.summary.citing import cite, supports
from tomds.summary.summarizer import QuotingSummarizer
from tomds.summary.whole_text import mended, traced

OPENED, FLOODS = "The Orlen Bridge opened in 1931.", "Floods closed the Orlen Bridge in 1987."
REPAIRS = "Repairs took 14 months and cost 3.5 million crowns."
LENGTH = "It is 412 metres long and carries two tram lines over the Vesk River."


@pytest.fixture
def reading(planned, cases):
    return planned(
        [cases.A, cases.B, "## Myths\n\nTrolls live under the arch."], "Floods", "1931", "412", "14", "Trolls"
    )


@pytest.fixture
def mend(reading, checker_of, within):
    def mend(text, doubted=(), limit=100, reading=reading):
        rows = [row for point in reading.points for row in point.rows]
        written = traced(text, reading.cluster, rows, checker_of(dict.fromkeys(doubted, 0.49)))
        return [(claim.text, claim.origin) for claim in mended(reading, written, 0.5, within(limit))]

    return mend


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ("A flood closed the bridge.", [FLOODS]),
        ("After floods closed it, repairs took 14 months.", [FLOODS, REPAIRS]),
        ("The bridge that opened in 1931 carries trams.", [OPENED, LENGTH]),
        ("Visit us online.", []),
    ],
)
def test_a_sentence_cites_the_fewest_sources_that_hold_its_words(reading, text, sources):
    assert [reading.cluster.sentences[row].text for row in cite(text, reading.cluster)] == sources


def test_a_sentence_cites_only_what_the_writer_read(reading, row_of):
    row = row_of(reading.cluster, "1931")
    assert cite(FLOODS, reading.cluster, [row]) == (row,)


@pytest.mark.parametrize(
    ("evidence", "sentence", "support"),
    [
        (FLOODS, "Floods came in 1987.", 1.0),
        (FLOODS, "Floods came in 1978.", 0.0),
        (REPAIRS, "Repairs cost 35 million crowns.", 0.0),
        ("Some 1,200 came.", "Some 1200 came.", 1.0),
        ("[2024-04-08] The quay is shut.", "The quay shut on 8 April 2024.", 1.0),
        ("", "The quay is shut.", 0.0),
    ],
)
def test_a_figure_that_the_evidence_lacks_leaves_no_support(checker_of, evidence, sentence, support):
    assert supports(checker_of(), [(evidence, sentence)]) == [support]


def test_a_supported_sentence_stands_and_a_doubted_one_gives_way_to_its_source(mend):
    true, false = "A flood closed the bridge.", "Repairs were cheap."
    assert mend(f"{true} {false}", [false]) == [(true, "written"), (REPAIRS, "replaced")]


def test_a_replacement_keeps_its_heading(mend):
    ((text, origin),) = mend("Trolls live there.", ["Trolls live there."])
    assert origin == "replaced" and text.startswith("Myths") and text.endswith("Trolls live under the arch.")


def test_a_sentence_that_was_cut_off_is_completed(mend):
    assert mend("Repairs took 14 months and") == [(REPAIRS, "replaced")]


def test_padding_and_repeats_go(mend):
    assert mend(f"{OPENED} Visit us online. {OPENED}") == [(OPENED, "written")]


def test_the_limit_drops_the_least_important_sentence_and_keeps_the_order(mend):
    assert [text for text, _ in mend(f"{REPAIRS} {OPENED} {FLOODS}", limit=13)] == [OPENED, FLOODS]


def test_a_quoted_pronoun_follows_its_antecedent_or_goes(mend):
    long = "It is very long."
    assert [text for text, _ in mend(f"{OPENED} {long}", [long])] == [OPENED, LENGTH]
    assert [text for text, _ in mend(f"{FLOODS} {long}", [long])] == [FLOODS]


def test_a_heading_does_not_hide_a_dangling_pronoun(mend, planned, cases):
    reading, long = planned([f"## Design\n\n{cases.A}", cases.B], "Floods", "412"), "It is very long."
    assert [text for text, _ in mend(f"{FLOODS} {long}", [long], reading=reading)] == [FLOODS]


def test_a_pronoun_stays_though_it_matters_more_than_the_sentence_before(mend):
    assert [text for text, _ in mend(f"{OPENED} It closed in floods.")] == [OPENED, "It closed in floods."]


def test_if_nothing_is_left_the_plan_is_quoted(mend):
    assert mend("Visit us online.", limit=7) == [(FLOODS, "replaced")]


def test_only_the_grounded_sentences_of_a_reference_are_learned(reading, checker_of, row_of):
    true, doubted = "Floods closed the bridge.", "The bridge closed the floods."
    reference = f"{true} {doubted} The bridge is a beloved granite landmark. It opened in 1932."
    claims = aligned(reference, reading, checker_of({doubted: 0.1}))
    assert [(claim.text, claim.rows) for claim in claims] == [(true, (row_of(reading.cluster, "Floods"),))]


def test_nothing_aligns_with_no_text(planned, checker_of):
    assert aligned(FLOODS, planned([""]), checker_of()) == []


@pytest.fixture
def verify(checker_of):
    checker = checker_of({"Repairs were cheap.": 0.2})
    return QuotingSummarizer(SimpleNamespace(cluster=Cluster.read, checker=checker)).verify


def test_verify_cites_and_scores_each_sentence_of_any_text(verify, cases):
    documents = [cases.C, {"text": cases.B, "id": "flood"}]
    found = verify("Floods closed the bridge. Repairs were cheap. Floods came in 1990. Elves exist.", documents)
    assert [sentence["support"] for sentence in found] == [1.0, 0.2, 0.0, 0.0]
    cited = [[(each["id"], cases.B[each["start"] : each["end"]]) for each in sentence["sources"]] for sentence in found]
    assert cited == [[("flood", FLOODS)], [("flood", REPAIRS)], [("flood", FLOODS)], []]


def test_verify_takes_empty_input_and_refuses_what_is_no_text(verify, cases):
    assert verify("", cases.A) == []
    assert [(each["sources"], each["support"]) for each in verify(FLOODS, [])] == [([], 0.0)]
    with pytest.raises(TomdsError, match="must be a string"):
        verify([FLOODS], cases.A)
