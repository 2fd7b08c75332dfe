"""Is this a kind of that?"""

from collections.abc import Iterable

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.languages import in_language
from lexarbor.hierarchy.loading import as_scorer
from lexarbor.hierarchy.protocol import PairScorer, TermPair
from lexarbor.hierarchy.terms import Term, around_errors, as_term, in_place


def score(
    pairs: Iterable[tuple[Term | str, Term | str]], *, language: str = "", scorer: PairScorer | None = None
) -> list[float | None]:
    """For each (hyponym, hypernym), the probability of is-a; None where a scorer with a vocabulary lacks a term.

    `language` is that of the terms which name none, and by default is found from all the pairs together. A pair gets
    a `DataError` in its place if the model cannot read its language, or if a value is no text, as an empty cell is.
    """

    def scores(terms: list[TermPair]) -> list[float | None]:
        values = as_scorer(scorer).score(terms).tolist() if terms else []
        return [None if np.isnan(value) else value for value in values]

    def identified(given: list[TermPair]) -> list[float | DataError | None]:
        listed = in_language([term for pair in given for term in pair], language)
        distinct = {(term, term.language): term for term in listed}
        found = dict(zip(distinct, as_scorer(scorer).identify(list(distinct.values())), strict=True))
        terms = [found[term, term.language] for term in listed]
        return around_errors(list(map(_readable, terms[::2], terms[1::2])), scores)

    return in_place(pairs, _pair, identified)


def _readable(x: Term | DataError, y: Term | DataError) -> TermPair | DataError:
    return x if isinstance(x, DataError) else y if isinstance(y, DataError) else (x, y)


def _pair(pair: Iterable[Term | str]) -> TermPair:
    if isinstance(pair, str) or not isinstance(pair, Iterable) or len(terms := list(map(as_term, pair))) != 2:
        raise DataError("a pair is a hyponym and a hypernym")
    return terms[0], terms[1]
