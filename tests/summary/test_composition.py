"""A summary's order, its groups and its length."""

from dataclasses import replace

import pytest

from tomds.summary.composition import Claim, compose
from tomds.summary.reporting import result_of

FARM = "Apples grow here. Barns stand empty. Cows graze. Ducks swim. Eggs sell well. Fences rot."
PORT = "Ships dock daily. Tugs wait."


def change(reading, rank, **fields):
    reading.points[rank] = replace(reading.points[rank], **fields)


def test_the_best_points_document_opens_and_each_keeps_its_own_order(planned, said):
    reading = planned([FARM, PORT], "Cows", "Tugs", "Eggs", "Apples", "Ships")
    assert said(reading) == ["apples grow here", "cows graze", "eggs sell well", "ships dock daily", "tugs wait"]


def test_the_planner_can_choose_another_opening(planned, said):
    reading = planned([FARM, PORT], "Cows", "Tugs")
    change(reading, 1, opens=0.9)
    assert said(reading) == ["tugs wait", "cows graze"]


def test_nothing_comes_between_the_rows_of_one_point(planned, said, row_of):
    reading = planned([FARM, PORT], "Eggs", "Tugs")
    change(reading, 0, rows=(row_of(reading.cluster, "Apples"), row_of(reading.cluster, "Eggs")))
    assert said(reading) == ["apples grow here", "eggs sell well", "tugs wait"]


def test_a_pronoun_comes_with_its_antecedent_or_not_at_all(planned, said, cases):
    reading = planned([cases.A, PORT], "412", "Tugs")
    assert [text.split()[0] for text in said(reading)] == ["the", "it", "tugs"]
    assert said(reading, 18) == ["tugs wait"]


@pytest.mark.parametrize(
    ("limit", "expected"),
    [(2, ["cows graze"]), (4, ["apples grow here"]), (5, ["apples grow here", "cows graze"])],
)
def test_the_best_whole_sentences_that_fit_are_kept(planned, said, limit, expected):
    assert said(planned(FARM, "Apples", "Eggs", "Cows"), limit) == expected


def test_a_lead_in_counts_toward_the_limit_and_is_never_cut(planned, said, within):
    reading = planned("Do not:\n- Take aspirin", "aspirin")
    assert said(reading, 4) == ["do not take aspirin"]
    assert result_of(reading, compose(reading, within(3)))["status"] == "limit_too_small"


def test_a_fused_sentence_fits_where_its_parts_would_not(planned, said):
    reading = planned(FARM, "Apples", "Eggs")
    rows = tuple(point.row for point in reading.points)
    rewrites = {rows: Claim("Apples and eggs sell.", rows, "written", 0.9)}
    assert said(reading, 4, rewrites) == ["apples and eggs sell"]
    assert said(reading, 3, rewrites) == ["apples grow here"]


@pytest.mark.parametrize(("chance", "first"), [(0.5, "apples grow"), (0.9, "farm apples grow")])
def test_a_heading_comes_before_the_written_sentence_or_not_at_all(planned, said, chance, first):
    reading = planned(f"# Farm\n\n{FARM}", "Apples", "Eggs")
    apples, eggs = (point.row for point in reading.points)
    reading.headings = {apples: {"Farm": chance}, eggs: {"Farm": chance}}
    rewrites = {(apples,): Claim("Apples grow.", (apples,), "written", 0.9)}
    assert said(reading, rewrites=rewrites) == [first, "eggs sell well"]
