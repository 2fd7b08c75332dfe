"""Is this a kind of that?"""

from collections.abc import Iterable

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.loading import load
from lexarbor.hierarchy.protocol import PairScorer, TermPair
from lexarbor.hierarchy.terms import Term, as_term, in_place


def score(pairs: Iterable[tuple[Term | str, Term | str]], *, scorer: PairScorer | None = None) -> list[float | None]:
    """For each (hyponym, hypernym), the probability of is-a; None where a scorer with a vocabulary lacks a term.

    A pair with a value that is no text, such as an empty pandas cell, gets a `DataError` in its place.
    """

    def scores(terms: list[TermPair]) -> list[float | None]:
        values = (scorer or load()).score(terms).tolist() if terms else []
        return [None if np.isnan(value) else value for value in values]

    return in_place(pairs, _pair, scores)


def _pair(pair: Iterable[Term | str]) -> TermPair:
    if isinstance(pair, str) or not isinstance(pair, Iterable) or len(terms := list(map(as_term, pair))) != 2:
        raise DataError("a pair is a hyponym and a hypernym")
    return terms[0], terms[1]
