"""Repeats, agreement and conflicts, for a judge whose verdicts are dictated."""

import re
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from tomds.summary.checker import Verdict
from tomds.summary.comparison import compare
from tomds.summary.composition import compose
from tomds.summary.reporting import result_of

SAME, CONFLICT, NEITHER = Verdict(0, 1, 0), Verdict(1, 0, 0), Verdict(0, 0, 1)
SUBJECTS = ("toll", "setup", "school")


def embed(texts):
    """Sentences are alike if they have the same subject."""
    return np.array([[subject in text.lower() for subject in SUBJECTS] for text in texts], float)


def by_figures(first, second):
    ours, theirs = (re.findall(r"\d+", text.rpartition("]")[2]) for text in (first, second))
    return SAME if ours == theirs else CONFLICT


def by_ease(first, second):
    return SAME if ("hard" in first) == ("hard" in second) else CONFLICT


def report(text, day=None):
    return {"text": text, "date": f"2024-04-{day:02}" if day else None}


def tolls(*figures):
    return [report(f"The toll is {figure}.", day) for day, figure in enumerate(figures, 1)]


@pytest.fixture
def summarize(planned, within):
    def summarize(documents, *wanted, judge=by_figures, limit=100):
        reading = planned(documents, *wanted)
        everything, ranker = range(len(reading.cluster.sentences)), SimpleNamespace(embed=embed)
        reading.comparison = compare(
            reading.cluster, reading.points, everything, 200, ranker, lambda pairs: [judge(*pair) for pair in pairs]
        )
        return result_of(reading, compose(reading, within(limit)))

    return summarize


def versions(result):
    """Each sentence's label, if it has one, and its last word."""
    texts = [sentence["text"] for sentence in result["sentences"]]
    return [(re.match("Latest|Earlier|", text)[0], text.split()[-1].rstrip(".")) for text in texts]


def conflicts(result):
    return [([source["document"] for source in each["sources"]], each["latest"]) for each in result["conflicts"]]


def test_a_repeat_is_said_once_and_counted_without_the_judge(summarize):
    documents = ["The school shut. Buses ran.", "Also the school shut!", "Rain fell.", "The school shut. Buses ran."]
    (sentence,) = summarize(documents, "The school", "Also", judge=None)["sentences"]
    assert (sentence["text"], sentence["agreeing"]) == ("The school shut.", [0, 1, 3])


def test_the_same_words_under_another_lead_in_are_no_repeat(summarize):
    result = summarize(["Do:\n- Walk to school", "Never:\n- walk to school"], "Walk", "walk", judge=lambda *_: NEITHER)
    assert [sentence["agreeing"] for sentence in result["sentences"]] == [[0], [1]]


def test_a_common_view_goes_first_and_once(summarize):
    documents = ["The school shut.", "Setup was easy.", "Setup was simple.", "Setup was a breeze."]
    result = summarize(documents, "school", "easy", "simple", "breeze", judge=by_ease)
    found = [(sentence["text"], sentence["agreeing"]) for sentence in result["sentences"]]
    assert found == [("Setup was easy.", [1, 2, 3]), ("The school shut.", [0])]
    assert not result["conflicts"] and not result["agreeing_is_estimate"]


def test_a_minority_view_is_given_though_it_was_not_selected(summarize):
    result = summarize(["Setup was easy.", "Setup was simple.", "Setup was hard."], "easy", "simple", judge=by_ease)
    assert versions(result) == [("", "easy"), ("", "hard")]
    assert conflicts(result) == [([0, 2], None)]


def test_a_sentence_with_a_further_figure_does_not_just_agree(summarize):
    result = summarize(["The toll rose.", "The toll rose to 97."], "rose.", "97", judge=lambda *_: SAME)
    assert versions(result) == [("", "rose"), ("", "97")]


def test_figures_for_different_things_are_no_conflict(summarize):
    result = summarize(["The car toll is 4.", "The lorry toll is 9."], "car", "lorry", judge=lambda *_: NEITHER)
    assert versions(result) == [("", "4"), ("", "9")] and not result["conflicts"]


@pytest.mark.parametrize("wanted", [["53"], ["97"], ["53", "97"], ["97", "53"]])
def test_the_latest_version_leads_whichever_was_selected(summarize, wanted):
    result = summarize(tolls(53, 97), *wanted)
    assert versions(result) == [("Latest", "97"), ("Earlier", "53")]
    assert conflicts(result) == [([1, 0], 0)]


@pytest.mark.parametrize("dates", [(None, None), ("2024-04-01", None), ("2024", "2024-04"), ("2024", "2024")])
def test_without_a_clear_order_both_versions_stand_side_by_side(summarize, dates):
    documents = [{"text": f"The toll is {n}.", "date": date} for n, date in zip((53, 97), dates, strict=True)]
    result = summarize([*documents, "The school shut."], "53", "school", "97")
    assert versions(result) == [("", "53"), ("", "97"), ("", "shut")]
    assert conflicts(result) == [([0, 1], None)]


def test_a_reply_is_later_than_the_mail_that_it_quotes(summarize):
    result = summarize("From: Ann\nSubject: Fire\n\nThe toll is 97.\n\nBo wrote:\n> The toll is 53.", "53")
    assert versions(result) == [("Latest", "97"), ("Earlier", "53")]


def test_of_many_versions_the_latest_is_never_left_out_and_none_is_unmarked(summarize):
    figures = ["12", "36", "53", "85", "97"]
    for wanted in (figures, figures[::-1], figures[:1]):
        latest, *others = versions(summarize(tolls(*figures), *wanted))
        assert latest == ("Latest", "97") and {label for label, _ in others} == {"Earlier"}


def test_a_figure_that_a_later_report_restores_is_the_latest(summarize):
    documents = [report("The toll is 97.", 1), report("The toll is 115.", 2), report("The final toll was 97.", 3)]
    result = summarize(documents, "is 97", "115", "was 97")
    assert versions(result) == [("Latest", "97"), ("Earlier", "115")]
    assert conflicts(result) == [([2, 1], 0)] and result["sentences"][0]["agreeing"] == [0, 2]


def test_a_superseded_figure_never_stands_alone(summarize):
    assert versions(summarize(tolls(53, 97), "53", "97", limit=8)) == [("Latest", "97")]
    assert "53" not in summarize(tolls(53, 97), "97", "53", limit=8)["summary_text"]


def test_nor_in_another_documents_words(summarize):
    def judge(first, second):
        return NEITHER if "97" in first + second and "put" in first + second else by_figures(first, second)

    result = summarize([*tolls(53, 97), "Police put the toll at 53."], "97", "put", judge=judge)
    assert versions(result) == [("Latest", "97"), ("Earlier", "53")]


def test_nor_one_side_of_an_open_conflict(summarize):
    assert summarize(["The toll is 53.", "The toll is 97."], "53", "97", limit=5)["status"] == "limit_too_small"


def test_the_order_of_the_documents_changes_nothing(summarize):
    documents = [*tolls(53, 97), "The school shut.", "The school has shut."]
    texts = {summarize(order, "school shut", "53", "has")["summary_text"] for order in permutations(documents)}
    assert len(texts) == 1


def test_counts_are_an_estimate_once_the_judge_has_had_enough(summarize):
    documents = [f"Setup was easy for {'us and ' * 20}buyer {name}x." for name in "abcdefghijklmnopqrstuvwxyz"]
    result = summarize(documents, "buyer ax", judge=by_ease)
    assert result["agreeing_is_estimate"] and 1 < len(result["sentences"][0]["agreeing"]) < len(documents)


@pytest.mark.parametrize(("cosine", "expected"), [(0.3, 1), (0.1, 0)])
def test_the_best_point_is_compared_even_with_what_is_little_like_it(planned, cosine, expected):
    reading = planned(["The toll is 12.", "Nobody died."], "toll")
    vectors = np.array([[1, 0], [cosine, (1 - cosine**2) ** 0.5]])
    ranker = SimpleNamespace(embed=lambda texts: vectors)
    found = compare(reading.cluster, reading.points, range(2), 200, ranker, lambda pairs: [CONFLICT] * len(pairs))
    assert len(found.disputes) == expected


def test_a_conflict_that_shows_only_with_the_fuller_statement_first_is_found(summarize):
    def fuller_first(first, second):
        return CONFLICT if len(first) > len(second) else NEITHER

    documents = ["The school is shut.", "The school is open, and lessons go on as usual."]
    assert conflicts(summarize(documents, "shut", judge=fuller_first)) == [([0, 1], None)]


def test_a_version_that_the_selector_passed_over_is_found_by_its_words(planned, row_of):
    reading = planned(["The toll is 4.", "Buses ran. The toll is 9."], "4")
    found = compare(
        reading.cluster, reading.points, [], 200, SimpleNamespace(embed=embed), lambda pairs: [CONFLICT] * len(pairs)
    )
    assert found.is_disputed([row_of(reading.cluster, "9")])


def test_a_conflict_that_does_not_fit_is_still_reported(summarize):
    result = summarize(["The toll is 4. Buses ran.", "The toll is 9."], "4", "Buses", limit=5)
    assert (result["summary_text"], conflicts(result)) == ("Buses ran.", [([0, 1], None)])
