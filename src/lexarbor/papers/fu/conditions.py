"""The paper's conditions on a hierarchy: is-a is asymmetric and transitive."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexarbor.hierarchy.graph import break_cycles, closure
from lexarbor.hierarchy.protocol import IS_A, Edges, PairScorer, TermPair
from lexarbor.hierarchy.terms import Term


def repair_cycles(strengths: Edges) -> Edges:
    """A cycle of two loses its weaker edge, and a longer one has its weakest edge reversed.

    The reversed edge runs beside the rest of its cycle, so it closes no new one.
    """
    kept = break_cycles(strengths)
    return kept | {(y, x): s for (x, y), s in strengths.items() if (x, y) not in kept and (y, x) not in strengths}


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
            scores = np.where(listed >= IS_A, 1.0, np.where(np.isnan(scores), listed, scores))
        places: dict[Term, int] = {}
        edges = [(places.setdefault(x, len(places)), places.setdefault(y, len(places))) for x, y in pairs]
        implied = closure(repair_cycles({edge: s for edge, s in zip(edges, scores.tolist(), strict=True) if s >= IS_A}))
        return np.where([edge in implied for edge in edges], np.fmax(scores, IS_A), np.minimum(scores, IS_A - 1e-4))
