"""Trees help the hierarchy: a candidate parent whose tree is like the entry's own is likelier."""

from collections.abc import Callable, Mapping

from lexarbor.hierarchy import Term
from lexarbor.hierarchy.protocol import Guide
from lexarbor.sememes import Tree

NEUTRAL = 0.5
"""The similarity that leaves a candidate's odds as they are."""


def tree_guide(trees: Mapping[str, Tree | None], similarity: Callable[[Tree, Tree], float]) -> Guide:
    """`trees` are by term id."""

    def log_odds(child: Term, parent: Term) -> float:
        own, other = trees[child.id], trees[parent.id]
        return similarity(own, other) - NEUTRAL if own and other else 0.0

    return log_odds
