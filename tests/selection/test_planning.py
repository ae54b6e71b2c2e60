"""From the planner's verdicts, which are dictated here, to points."""

import pytest
import torch

from tomds.selection.planner import Outline
from tomds.selection.planning import plan
from tomds.selection.points import with_antecedents
from tomds.text.topic import Topic


@pytest.fixture
def points(read, ranker, selector):
    def points(documents, topic, answered=5.0, needs=()):
        """Later sentences are better. `needs` holds pairs of rows."""

        def outline(candidates):
            count = len(candidates.rows)
            cited, pairs = torch.arange(float(count)), torch.full((count, count), -5.0)
            for pair in needs:
                pairs[pair] = 5
            return Outline(cited, cited, pairs, pairs, torch.tensor(answered))

        selector.planner.forward = outline
        return plan(read(documents), Topic.parse(topic), ranker, selector)

    return points


def test_a_topic_can_be_refused_but_not_the_lack_of_one(points, cases):
    assert points(cases.B, "volcanoes", answered=-1.0) == []
    assert [point.row for point in points(cases.B, None, answered=-1.0)] == [1, 0]


def test_each_sentence_is_one_point_for_all_keywords(points, cases):
    assert [point.row for point in points(cases.B, {"floods": 3, "repairs": 1})] == [1, 0]


def test_a_point_brings_the_sentence_that_it_needs(points):
    found = points("Take two pills. Rain fell. Children take one.", "dose", needs=[(0, 2)])
    assert {point.row: point.rows for point in found} == {0: (0, 2), 1: (1,), 2: (2,)}


def test_headings_lead_ins_and_questions_are_no_points_unless_nothing_else_is(points):
    assert [point.row for point in points("## Rules\n\nNever:\n- Swim\n\nQ: Are dogs allowed?\nA: No.", "x")] == [4, 2]
    assert len(points("# Tolls\n\n## Fees", "x")) == 2


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ("Rain fell. Ann sings. She paints.", (1, 2)),
        ("Ann sings. She paints. She dances.", (0, 1, 2)),
        ("Rain fell. Ann sings. Bo paints.", (2,)),
        ("Ann sings.\n\n## Later\n\nShe paints.", (2,)),
        (["Ann sings. Bo paints.", "She dances."], (2,)),
    ],
)
def test_a_pronoun_brings_its_antecedent_from_its_own_section(read, documents, expected):
    assert with_antecedents(read(documents), [2]) == expected
