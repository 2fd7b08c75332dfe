"""Trees help the hierarchy: a candidate parent whose tree is like the entry's own is likelier."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lexarbor.hierarchy import Term
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.nodes import Nodes
from lexarbor.hierarchy.protocol import Choices
from lexarbor.sememes import Tree

NEUTRAL = 0.5
"""The similarity that leaves a candidate's odds as they are."""
NEGLIGIBLE = 0.02


class TreeGuided(NeuralScorer):
    """`scorer` for one `build`, with the odds of each candidate weighed by `trees`, which are by term id."""

    def __init__(
        self, scorer: NeuralScorer, trees: Mapping[str, Tree | None], similarity: Callable[[Tree, Tree], float]
    ) -> None:
        self.folder, self.embedder, self.weights = scorer.folder, scorer.embedder, scorer.weights
        self._trees, self._similarity = trees, similarity

    def read(self, terms: Sequence[Term], remember: np.ndarray | None = None) -> Nodes:
        self._read = [self._trees[term.id] for term in terms]
        return super().read(terms, remember)

    def choose(self, nodes: Nodes) -> Choices:
        choices = super().choose(nodes)
        odds = choices.probability.copy()
        for row, slot in np.argwhere(odds > NEGLIGIBLE).tolist():
            if (own := self._read[row]) and (other := self._read[choices.candidates[row, slot]]):
                odds[row, slot] *= np.exp(self._similarity(own, other) - NEUTRAL)
        return Choices(choices.candidates, odds / (odds.sum(1) + choices.none)[:, None])
