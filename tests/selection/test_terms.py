import numpy as np
import pytest
import torch

from tomds.selection.cluster import Cluster, Occurrences
from tomds.selection.selection import Budget, select
from tomds.selection.terms import Coverage, Scored, terms_in


def coverage_of(sentences, needed):
    """Each term that `needed` holds is surely used once; no other is used."""
    names = sorted({term for sentence in sentences for term in terms_in(sentence)})
    places = [(row, names.index(term)) for row, sentence in enumerate(sentences) for term in terms_in(sentence)]
    odds = torch.tensor([[20.0 if name in terms_in(needed) else -20.0, -20.0] for name in names])
    return Coverage(Occurrences(*np.array(places).T, len(sentences), len(names)), odds)


def test_a_term_counts_once_within_a_sentence_and_across_picks():
    coverage = coverage_of(["floods floods trams", "floods came"], "floods came")
    assert coverage.gains().tolist() == pytest.approx([1, 3], abs=1e-4)
    coverage.take(0)
    assert coverage.gains().tolist() == pytest.approx([0, 2], abs=1e-4)


def test_the_second_pick_is_what_the_first_left_out():
    texts = [
        "Floods closed the old Orlen Bridge in 1987.",
        "Floods closed the old Orlen Bridge to every tram.",
        "Repairs then took fourteen long months.",
    ]
    cluster = Cluster(["\n\n".join(texts)])
    scored = Scored(np.arange(3), np.array([1.0, 1.0, 0.0], np.float32), torch.eye(3), torch.zeros(3))
    coverage = coverage_of(texts, f"{texts[0]} Repairs took months.")
    picks = select(cluster, scored, np.ones(3, bool), coverage, Budget(12, 20))
    assert [pick.row for pick in picks] == [0, 2]
