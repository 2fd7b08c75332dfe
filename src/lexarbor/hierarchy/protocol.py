"""What every method implements, from the slides' baselines to the bundled model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from scipy.special import softmax

from lexarbor.hierarchy.terms import Term

TermPair = tuple[Term, Term]
"""(hyponym, hypernym), or (child, parent)"""


class PairScorer(Protocol):
    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        """For each pair a number from 0 to 1, where 0.5 or more means is-a; NaN if the method knows nothing of it."""
        ...


@runtime_checkable
class Retriever(Protocol):
    """A scorer that can name likely hypernyms, so that a long list needs no score for every pair."""

    def candidates(self, terms: Sequence[Term]) -> np.ndarray:
        """(terms, K) positions in `terms`."""
        ...


@dataclass(frozen=True)
class Choices:
    """Each term's candidate parents, with probabilities that sum to one with that of having none."""

    candidates: np.ndarray
    """(terms, K) positions"""
    probability: np.ndarray
    """(terms, K); 0 in a slot that holds no candidate"""

    @property
    def none(self) -> np.ndarray:
        return np.clip(1 - self.probability.sum(1), 1e-7, 1)

    def tilted(self, logits: np.ndarray) -> "Choices":
        """With `logits` added to the candidates' log-probabilities. The chance of having no parent stays."""
        raised = np.where(self.probability > 0, np.log(self.probability.clip(min=1e-30)) + logits, -1e4)
        return Choices(self.candidates, softmax(raised, 1) * self.probability.sum(1, keepdims=True))
