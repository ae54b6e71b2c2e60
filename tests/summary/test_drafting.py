"""Which sentences a writer is asked for, and what it is told of each."""

from dataclasses import replace

from tomds.summary.disputes import Dispute
from tomds.summary.drafting import Draft

FARM = "Apples grow here. Barns stand empty. Cows graze. Ducks swim. Eggs sell well. Fences rot."
PLANS = "# Backups\n\n## Team plan\n\nCopies last a month. Restores are free.\n\n## Solo plan\n\nCopies last a week."


def joined(reading):
    reading.points[:] = [replace(point, joins=dict.fromkeys(range(9), 0.9)) for point in reading.points]
    return reading


def test_rows_are_grouped_where_the_planner_joins_them(planned):
    reading = planned(FARM, "Apples", "Cows", "Eggs")
    reading.points[1] = replace(reading.points[1], joins={0: 0.9})
    assert Draft.ahead(reading, 50).groups("fuse") == [(0, 2), (4,)]
    assert Draft.ahead(reading, 50).groups("edit") == [(0,), (2,), (4,)]


def test_the_items_of_one_list_are_a_group(planned):
    (group,) = Draft.ahead(planned("Do not:\n- Take aspirin\n- Drive\n- Swim", "aspirin", "Swim"), 50).groups("fuse")
    assert len(group) == 2


def test_a_group_has_at_most_four_rows(planned):
    reading = joined(planned(FARM, "Apples", "Barns", "Cows", "Ducks", "Eggs", "Fences"))
    assert Draft.ahead(reading, 50).groups("fuse") == [(0, 1, 2, 3), (4, 5)]


def test_a_group_never_spans_sections_documents_or_the_versions_of_a_dispute(planned):
    disputed = planned(FARM, "Apples", "Barns")
    disputed.comparison.disputes.append(Dispute((0, 1), False))
    for reading in (planned(PLANS, "free", "week"), planned([FARM, "Tugs wait."], "Fences", "Tugs"), disputed):
        assert list(map(len, Draft.ahead(joined(reading), 50).groups("fuse"))) == [1, 1]


def test_more_is_written_than_would_fit_as_it_is(planned):
    reading = planned(FARM, "Apples", "Barns", "Eggs", "Cows")
    assert Draft.ahead(reading, 7).rows == [0, 1, 4]


def test_context_is_known_once_an_earlier_sentence_has_it(planned):
    draft = Draft.ahead(planned(PLANS, "month", "free", "week"), 50)
    given = [draft.assignment("fuse", rows) for rows in draft.groups("edit")]
    assert [(each.known, each.excerpts[0].context) for each in given] == [
        ("", "Backups > Team plan"),
        ("Backups > Team plan", ""),
        ("Backups", "Solo plan"),
    ]
    assert given[1].evidence.startswith("[Backups > Team plan]")


def test_context_is_not_known_from_a_sentence_that_may_not_fit(planned):
    draft = Draft.ahead(planned(PLANS, "month", "free", "week"), 50)
    assert replace(draft, certain=[]).assignment("fuse", (draft.rows[1],)).known == ""


def test_only_a_sentence_that_is_longer_than_the_summary_gets_a_limit(planned):
    reading = planned(FARM, "Apples")
    assert [Draft.ahead(reading, words).assignment("fuse", (0,)).max_words for words in (2, 3)] == [2, None]
