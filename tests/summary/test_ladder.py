"""Which rung a sentence reaches, for a writer and a checker whose answers are dictated."""

from dataclasses import replace

import pytest

from tomds.summary.composition import compose
from tomds.summary.ladder import Job, Thresholds, climb

FIRST, SECOND = "The ferry sails at 9.", "It carries 40 cars on deck."
EDIT, SHORT, FUSED = "The ferry carries 40 cars on deck.", "The ferry carries 40 cars.", "It sails at 9 with 40 cars."
THRESHOLDS = Thresholds(written=0.8, edited=0.5)


def writer(edit=EDIT, short=SHORT, fused=FUSED):
    """It leaves the first sentence as it is."""

    def write(assignments):
        write.calls.append(assignments)
        texts = {("edit", SECOND): edit, ("fuse", SECOND): short, ("fuse", FIRST, SECOND): fused}
        asked = [(each.task, *(excerpt.text for excerpt in each.excerpts)) for each in assignments]
        return [texts.get(each, FIRST) for each in asked]

    write.calls = []
    return write


@pytest.fixture
def job(planned, within):
    reading = planned(f"{FIRST} {SECOND}", "cars", "sails", topic="ferry")
    reading.points[0] = replace(reading.points[0], joins={0: 0.9})
    return Job(reading, 50, within(50))


def summary(job, write, checker, task="fuse", thresholds=THRESHOLDS):
    (rewrites,) = climb([job], task, write, lambda: checker, thresholds)
    return [(claim.text, claim.origin, claim.support) for claim in compose(job.reading, job.fits, rewrites)]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({FUSED: 0.8}, [(FUSED, "written", 0.8)]),
        ({FUSED: 0.79, SHORT: 0.8}, [(FIRST, "quoted", 1.0), (SHORT, "written", 0.8)]),
        ({FUSED: 0.79, SHORT: 0.79, EDIT: 0.5}, [(FIRST, "quoted", 1.0), (EDIT, "edited", 0.5)]),
        ({FUSED: 0.79, SHORT: 0.79, EDIT: 0.49}, [(FIRST, "quoted", 1.0), (SECOND, "replaced", 1.0)]),
    ],
)
def test_each_rung_has_its_own_threshold(job, checker_of, scores, expected):
    assert summary(job, writer(), checker_of(scores)) == expected


@pytest.mark.parametrize("fused", ["", "It sails at 9 with", "It sails at 9 with 50 cars.", "The ferry sails."])
def test_a_sentence_gives_way_if_unfinished_or_with_a_new_figure_or_without_one_source(job, checker_of, fused):
    assert [text for text, *_ in summary(job, writer(fused=fused), checker_of())] == [FIRST, SHORT]


def test_only_what_failed_is_edited(job, checker_of):
    summary(job, write := writer(), checker_of({FUSED: 0, SHORT: 0}))
    assert [(each.task, each.excerpts[0].text) for each in write.calls[1]] == [("edit", SECOND)]
    summary(job, write := writer(), checker_of())
    assert len(write.calls) == 1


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
    assert rewrites[(1,)].rows == (0, 1)


def test_a_sentence_that_names_its_subject_needs_no_antecedent(job, planned, checker_of):
    job = job._replace(reading=planned(f"{FIRST} {SECOND}", "cars"))
    assert [text for text, *_ in summary(job, writer(), checker_of())] == [SHORT]
    assert [text for text, *_ in summary(job, writer(short="It carries cars."), checker_of())][0] == FIRST


def test_all_jobs_are_written_as_one_batch_and_each_gets_its_own(job, planned, checker_of):
    other, write = job._replace(reading=planned(FIRST, "ferry")), writer()
    found = climb([other, job], "edit", write, checker_of, THRESHOLDS)
    assert len(write.calls) == 1
    assert [[claim.text for claim in each.values()] for each in found] == [[FIRST], [FIRST, EDIT]]
