"""Scorers made of other scorers, and the baseline that every supervised one must beat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexarbor.corpora.hypernymy import Labelled
from lexarbor.hierarchy.graph import closure, repair_cycles
from lexarbor.hierarchy.metrics import best_threshold
from lexarbor.hierarchy.protocol import PairScorer, TermPair
from lexarbor.hierarchy.terms import Term


def as_terms(pairs: Labelled) -> list[TermPair]:
    return [(Term(x), Term(y)) for x, y in pairs]


@dataclass(frozen=True)
class Recentred:
    """`scorer`, with its odds scaled so that `threshold` becomes 0.5."""

    scorer: PairScorer
    threshold: float

    @classmethod
    def tuned(cls, scorer: PairScorer, development: Labelled) -> "Recentred":
        _, threshold = best_threshold(scorer.score(as_terms(development)), np.array(list(development.values())))
        return cls(scorer, float(np.clip(threshold - 1e-9, 1e-9, 1 - 1e-9)))

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        scores = self.scorer.score(pairs)
        yes = scores * (1 - self.threshold)
        return np.asarray(yes / (yes + (1 - scores) * self.threshold))


@dataclass(frozen=True)
class Transitive:
    """The slides' hierarchy conditions over the pairs of one call: cycles are repaired, then is-a is made transitive.

    What `certain` says yes to is merged in, and is never the weakest edge of a cycle with a guess in it.
    """

    scorer: PairScorer
    certain: PairScorer | None = None

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        scores = self.scorer.score(pairs)
        if self.certain:
            listed = self.certain.score(pairs)
            scores = np.where(listed >= 0.5, 1.0, np.where(np.isnan(scores), listed, scores))
        places: dict[Term, int] = {}
        edges = [(places.setdefault(x, len(places)), places.setdefault(y, len(places))) for x, y in pairs]
        implied = closure(repair_cycles({edge: s for edge, s in zip(edges, scores.tolist(), strict=True) if s >= 0.5}))
        return np.where([edge in implied for edge in edges], np.fmax(scores, 0.5), np.minimum(scores, 0.4999))


class Memory:
    """How often the second term was a true hypernym in training, whatever the first."""

    def __init__(self, training: Labelled) -> None:
        self.seen, self.true = Counter(y for _, y in training), Counter(y for (_, y), yes in training.items() if yes)
        self.prior = self.true.total() / max(1, len(training))

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        return np.array([(self.true[y.name] + self.prior) / (self.seen[y.name] + 1) for _, y in pairs])
