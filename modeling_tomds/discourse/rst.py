"""Binary RST trees and their primary-secondary arcs (the paper's Figure 3)."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

NUCLEARITIES = ("NS", "SN", "NN")
RELATIONS = (
    "adversative", "attribution", "causal", "context", "contingency", "elaboration", "evaluation", "explanation",
    "joint", "mode", "organization", "purpose", "restatement", "same-unit", "topic",
)  # fmt: skip
ROOT = -1


class Split(NamedTuple):
    """An inner node: leaves `start:middle` on its left, `middle:end` on its right."""

    start: int
    middle: int
    end: int
    nuclearity: str
    relation: str


Tree = list[Split]  # a single leaf has no splits


def to_arcs(tree: Tree, leaves: int) -> tuple[list[int], list[str]]:
    """Each leaf's head and its relation to it. A span's head is that of its nucleus, or of its first nucleus."""
    heads, relations = [ROOT] * leaves, ["root"] * leaves
    head_of = {(leaf, leaf + 1): leaf for leaf in range(leaves)}
    members: dict[tuple[int, int, str], list[int]] = {}
    for split in sorted(tree, key=lambda split: split.end - split.start):
        primary, secondary = head_of[split.start, split.middle], head_of[split.middle, split.end]
        if split.nuclearity == "SN":
            primary, secondary = secondary, primary
        dependents = [secondary]
        if split.nuclearity == "NN":  # a list is a right-branching chain of splits; its items all join the first
            dependents += members.get((split.middle, split.end, split.relation), [])
            members[split.start, split.end, split.relation] = dependents
        for dependent in dependents:
            heads[dependent], relations[dependent] = primary, split.relation
        head_of[split.start, split.end] = primary
    return heads, relations


def induce(tree: Tree, kept: Sequence[int]) -> Tree:
    """The tree over the `kept` leaves alone, renumbered from zero."""
    renumbered = (
        Split(bisect_left(kept, start), bisect_left(kept, middle), bisect_left(kept, end), nuclearity, relation)
        for start, middle, end, nuclearity, relation in tree
    )
    return [split for split in renumbered if split.start < split.middle < split.end]


def expand(tree: Tree, bounds: Sequence[int]) -> Tree:
    """The same splits, with leaf `i` standing for the finer leaves `bounds[i]:bounds[i + 1]`."""
    return [Split(bounds[start], bounds[middle], bounds[end], *labels) for start, middle, end, *labels in tree]
