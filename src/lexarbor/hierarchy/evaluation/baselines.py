"""The baseline that every supervised scorer must beat, and a threshold tuned for any scorer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.hierarchy.metrics import best_threshold
from lexarbor.hierarchy.protocol import PairScorer, TermPair
from lexarbor.hierarchy.terms import Term


def as_terms(pairs: Iterable[Pair]) -> list[TermPair]:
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


class RememberedHypernyms:
    """How often the second term was a true hypernym in training, whatever the first."""

    def __init__(self, training: Labelled) -> None:
        self.seen, self.true = Counter(y for _, y in training), Counter(y for (_, y), yes in training.items() if yes)
        self.prior = self.true.total() / max(1, len(training))

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        return np.array([(self.true[y.name] + self.prior) / (self.seen[y.name] + 1) for _, y in pairs])
