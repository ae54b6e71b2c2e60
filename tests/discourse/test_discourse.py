import torch

from tomds.discourse.rst import Split, induce, to_arcs
from tomds.discourse.tree_builder import TopDownSplitter
from tomds.training.reader.gum import read_tree
from tomds.training.reader.parser_scores import parseval, right_branching

# When it rained, | the quay flooded, | trams stopped | and shops (all six) shut.
LISP = """( Root (span 1 4)
  ( Satellite (leaf 1) (rel2par context-circumstance) (text _!When it rained ,_!) )
  ( Nucleus (span 2 4) (rel2par span)
    ( Nucleus (leaf 2) (rel2par joint-list) (text _!the quay flooded ,_!) )
    ( Nucleus (span 3 4) (rel2par joint-list)
      ( Nucleus (leaf 3) (rel2par joint-list) (text _!trams stopped_!) )
      ( Nucleus (leaf 4) (rel2par joint-list) (text _!and shops ( all six ) shut ._!) )
    )
  )
)"""
TREE = [Split(2, 3, 4, "NN", "joint"), Split(1, 2, 4, "NN", "joint"), Split(0, 1, 4, "SN", "context")]


def test_a_corpus_tree_is_read():
    assert read_tree(LISP) == TREE


def test_satellites_depend_on_nuclei_and_list_items_on_the_first():
    assert to_arcs(TREE, 4) == ([1, -1, 1, 1], ["context", "root", "joint", "joint"])


def test_a_tree_is_induced_over_any_leaves():
    assert induce(TREE, [0, 3]) == [Split(0, 1, 2, "SN", "context")]


def test_parseval_against_the_baseline():
    scores = parseval(right_branching([TREE], [TREE]), [TREE])
    assert [round(score) for score in scores.values()] == [100, 67, 67]


def test_the_splitter_learns_a_tree():
    torch.manual_seed(0)
    splitter, leaves = TopDownSplitter(8, 16).eval(), torch.randn(4, 8)
    tree = [Split(0, 3, 4, "NS", "elaboration"), Split(0, 1, 3, "SN", "context"), Split(1, 2, 3, "NN", "joint")]
    optimizer = torch.optim.Adam(splitter.parameters(), 0.02)
    for _ in range(40):
        optimizer.zero_grad()
        splitter.loss(leaves, tree).backward()
        optimizer.step()
    assert splitter.parse(leaves) == tree
