"""Which rung a sentence reaches, for a writer and a checker whose answers are dictated."""

import pytest

from tomds.summary.composition import compose
from tomds.summary.disputes import Dispute
from tomds.summary.ladder import Job, Thresholds, climb

FIRST, SECOND = "The ferry sails at 9.", "It carries 40 cars."
EDIT, FUSED = "The ferry carries 40 cars.", "The ferry sails at 9 with 40 cars."
THRESHOLDS = Thresholds(fused=0.8, edited=0.5)


def writer(edit=EDIT, fused=FUSED):
    """It leaves the first sentence as it is."""

    def write(assignments):
        write.calls.append(assignments)
        edits = {FIRST: FIRST, SECOND: edit}
        return [fused if each.task == "fuse" else edits[each.excerpts[0].text] for each in assignments]

    write.calls = []
    return write


@pytest.fixture
def reading(planned):
    return planned(f"{FIRST} {SECOND}", "cars", topic="ferry")


@pytest.fixture
def job(reading, within):
    return Job(reading, 50, within(50), within(60))


def summary(job, write, checker, task="fuse", thresholds=THRESHOLDS):
    (rewrites,) = climb([job], task, write, lambda: checker, thresholds)
    return [(claim.text, claim.origin, claim.support) for claim in compose(job.reading, job.fits, rewrites)]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({FUSED: 0.8}, [(FUSED, "written", 0.8)]),
        ({FUSED: 0.79, EDIT: 0.5}, [(FIRST, "quoted", 1.0), (EDIT, "edited", 0.5)]),
        ({FUSED: 0.79, EDIT: 0.49}, [(FIRST, "quoted", 1.0), (SECOND, "replaced", 1.0)]),
    ],
)
def test_each_rung_has_its_own_threshold(job, checker_of, scores, expected):
    assert summary(job, writer(), checker_of(scores)) == expected


@pytest.mark.parametrize("fused", ["", "The ferry sails at 9 with", "The ferry sails at 9 with 50 cars."])
def test_a_missing_or_unfinished_sentence_or_a_new_figure_gives_way(job, checker_of, fused):
    assert [text for text, *_ in summary(job, writer(fused=fused), checker_of())] == [FIRST, EDIT]


def test_a_writer_of_light_edits_is_never_asked_to_fuse(job, checker_of):
    summary(job, write := writer(), checker_of(), task="edit")
    assert [(each.task, each.excerpts[0].before) for each in write.calls[0]] == [("edit", ""), ("edit", FIRST)]


def test_without_the_check_everything_stands_and_no_checker_is_needed(job):
    assert summary(job, writer(), None, thresholds=None) == [(FUSED, "written", None)]


def test_an_unchanged_sentence_is_a_quotation_and_needs_no_checker(job):
    assert summary(job, writer(edit=SECOND), None, task="edit") == [(FIRST, "quoted", 1.0), (SECOND, "quoted", 1.0)]


def test_an_edit_is_checked_against_and_cites_what_its_pronoun_stood_for(job, checker_of):
    checker = checker_of()
    (rewrites,) = climb([job], "edit", writer(), lambda: checker, THRESHOLDS)
    assert checker.asked == [(f"{FIRST} {SECOND}", EDIT)]
    assert rewrites.edited[1].rows == (0, 1)


def test_the_versions_of_a_dispute_are_never_fused(job, checker_of):
    job.reading.comparison.disputes.append(Dispute((0, 1), False))
    summary(job, write := writer(), checker_of())
    assert {each.task for each in write.calls[0]} == {"edit"}


def test_all_jobs_are_written_as_one_batch_and_each_gets_its_own(job, planned, checker_of):
    other, write = job._replace(reading=planned(FIRST, "ferry")), writer(fused=FIRST)
    found = climb([other, job], "edit", write, checker_of, THRESHOLDS)
    assert len(write.calls) == 1
    assert [[claim.text for claim in each.edited.values()] for each in found] == [[FIRST], [FIRST, EDIT]]
