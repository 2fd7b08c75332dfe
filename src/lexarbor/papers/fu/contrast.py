"""Two steps beyond the paper, for data that has false pairs too. Only the tables use them.

False pairs get projections of their own, and a pair that those fit well counts as further away. And the tuning fold
rotates, so that every pair serves both to fit and to tune, though never at once.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import expit

from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.hierarchy.protocol import TermPair
from lexarbor.papers.fu.pairs import joined, with_label
from lexarbor.papers.fu.projection import Projection, best_delta, piecewise
from lexarbor.papers.fu.vectors import Vectors

FALSE_WEIGHT_CHOICES = (0.0, 0.5)


@dataclass(frozen=True)
class Contrast:
    true: Projection
    false: Projection
    weight: float

    def distance(self, pairs: Collection[Pair]) -> np.ndarray:
        return self.true.distance(pairs) - self.weight * self.false.distance(pairs)


@dataclass(frozen=True)
class Ensemble:
    """y is a hypernym of x if the members' mean distance is under δ."""

    members: Sequence[Contrast]
    delta: float

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        names = [(x.name, y.name) for x, y in pairs]
        return np.asarray(expit(self.delta - np.mean([member.distance(names) for member in self.members], 0)))


def cross_fit(vectors: Vectors, folds: Sequence[Labelled], seed: int = 0) -> Ensemble:
    """A member for each fold, fitted to the others. Their settings and δ are tuned on the folds that they left out."""
    by_fold = []
    for left_out in folds:
        training = joined([fold for fold in folds if fold is not left_out])
        true, false = (piecewise(vectors, with_label(training, label), seed=seed) for label in (True, False))
        settings = product(zip(true, false, strict=True), FALSE_WEIGHT_CHOICES)
        by_fold.append([Contrast(*both, weight) for both, weight in settings])
    found = []
    for members in zip(*by_fold, strict=True):
        distances = np.concatenate([member.distance(fold) for member, fold in zip(members, folds, strict=True)])
        found.append((*best_delta(distances, joined(folds)), members))
    _, delta, chosen = max(found, key=lambda option: option[0])
    return Ensemble(chosen, delta)
