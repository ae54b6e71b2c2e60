"""What the checker is shown of the words that two texts share."""

import torch

from tomds.summary.checker import overlaps

SEPARATOR = 99


def test_each_token_is_marked_with_its_side_and_how_the_other_side_has_it():
    source, cut = [1, 2, 3, 4, 5, SEPARATOR], [1, 2, 4, 7, SEPARATOR]
    marks = overlaps(torch.tensor([[50, *source, *cut]]), SEPARATOR)[0].tolist()
    absent, alone, with_last, with_next = range(4)
    assert marks[1:6] == [with_next, with_last, absent, alone, absent]
    assert [mark - 5 for mark in marks[7:11]] == [with_next, with_last, alone, absent]


def test_padding_changes_no_mark():
    pair = [50, 1, 2, SEPARATOR, 2, 1, SEPARATOR]
    short, padded = (overlaps(torch.tensor([ids]), SEPARATOR)[0] for ids in (pair, [*pair, 0, 0, 0]))
    assert short.tolist() == padded[: len(pair)].tolist()
