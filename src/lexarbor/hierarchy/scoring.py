"""Is this a kind of that?"""

from collections.abc import Iterable

import numpy as np

from lexarbor.hierarchy.loading import load
from lexarbor.hierarchy.protocol import PairScorer
from lexarbor.hierarchy.terms import Term, as_term


def score(pairs: Iterable[tuple[Term | str, Term | str]], *, scorer: PairScorer | None = None) -> list[float | None]:
    """For each (hyponym, hypernym), the probability of is-a; None where a scorer with a vocabulary lacks a term."""
    terms = [(as_term(x), as_term(y)) for x, y in pairs]
    scores = (scorer or load()).score(terms).tolist() if terms else []
    return [None if np.isnan(value) else value for value in scores]
