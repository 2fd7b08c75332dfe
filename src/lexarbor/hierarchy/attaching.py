"""Placing new terms in a taxonomy."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.graph import ancestors, check_acyclic, parents_of
from lexarbor.hierarchy.languages import in_language
from lexarbor.hierarchy.loading import as_scorer
from lexarbor.hierarchy.model import same
from lexarbor.hierarchy.protocol import PairScorer
from lexarbor.hierarchy.retrieval import top
from lexarbor.hierarchy.terms import Term, around_errors, as_term, in_place, spelling, split_errors
from lexarbor.records.cells import is_missing

TERMS_AT_ONCE, PARENTS_AT_ONCE = 2048, 256
"""These bound memory. A would-be parent is scored against the whole taxonomy."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Placement:
    parent: Term | None
    """None if nothing in the taxonomy fits."""
    score: float
    """The probability of the best candidate."""
    candidates: list[tuple[Term, float]]
    """The best first."""


class Taxonomy:
    """(child, parent) edges, ready to take new terms. `alone` adds terms that are in no edge.

    With `learn`, the model first learns how the edges' authors choose parents. `language` is that of the terms, old and
    new, which name none. A term in a language that the model cannot read is no one's parent.
    """

    def __init__(
        self,
        edges: Iterable[tuple[Term | str, Term | str]],
        alone: Iterable[Term | str] = (),
        scorer: PairScorer | None = None,
        learn: bool = True,
        language: str = "",
    ) -> None:
        given = [(as_term(child), as_term("" if is_missing(parent) else parent)) for child, parent in edges]
        alone = [*alone, *(child for child, parent in given if not parent.name)]  # as `hierarchy build` lists them
        pairs = sorted({(child, parent) for child, parent in given if parent.name})
        check_acyclic(pairs, lambda term: term.name)
        terms = in_language(sorted({term for pair in pairs for term in pair}.union(map(as_term, alone))), language)
        if not terms:
            raise DataError("the taxonomy has no terms")
        self._scorer, self._language = as_scorer(scorer), language
        self.terms, unread = split_errors(terms, self._scorer.identify(terms))
        for term, error in list(unread.items())[:1]:
            if 2 * len(unread) > len(terms):
                raise DataError(f"the taxonomy cannot be read. For {term.name!r}, {error}")
            log.warning("%s of the taxonomy's terms are left out. For %r, %s", f"{len(unread):,}", term.name, error)
        place = {term: i for i, term in enumerate(self.terms)}
        self.edges = [(place[child], place[parent]) for child, parent in pairs if child in place and parent in place]
        self._named = parents_of((spelling(term.name), i) for i, term in enumerate(self.terms))
        self._children = parents_of((parent, child) for child, parent in self.edges)
        self._attacher = self._scorer.attacher(self.terms, self.edges, learn)

    def attach(self, terms: Sequence[Term | str], count: int = 5) -> list[Placement]:
        """A place for each term, with `count` candidates. The other new terms bear only on a term's language.

        A term gets a `DataError` in its place if the model cannot read its language, or if it is no text.
        """

        def placed(new: list[Term]) -> list[Placement | DataError]:
            found = self._scorer.identify(in_language(new, self._language), self.terms)
            return around_errors(found, lambda readable: self._attach(readable, count))

        return in_place(terms, as_term, placed)

    def _attach(self, new: list[Term], count: int) -> list[Placement]:
        placements = []
        for start in range(0, len(new), TERMS_AT_ONCE):
            choices = self._attacher.choose(part := new[start : start + TERMS_AT_ONCE])
            rows = zip(part, choices.candidates, choices.probability, strict=True)
            placements += [self._place(*row, count) for row in rows]
        return placements

    def likely_children(self, terms: Sequence[Term], count: int) -> list[list[Term]]:
        """For each term, the `count` terms of the taxonomy that are likeliest to belong directly under it."""
        found = []
        for start in range(0, len(terms), PARENTS_AT_ONCE):
            scores = self._attacher.child_scores(terms[start : start + PARENTS_AT_ONCE])
            found += [[self.terms[i] for i in row] for row in top(scores, count).tolist()]
        return found

    def _place(self, term: Term, candidates: np.ndarray, chance: np.ndarray, count: int) -> Placement:
        # A term that is already there may go neither under itself nor under what is below it.
        itself = [i for i in self._named.get(spelling(term.name), []) if same(term, self.terms[i])]
        barred = np.isin(candidates, [*itself, *ancestors(self._children, itself)])
        if barred.any():
            chance = np.where(barred, 0, chance) / max(1 - chance[barred].sum(), chance[~barred].sum(), 1e-9)
        order = [slot for slot in np.argsort(-chance, kind="stable")[:count] if chance[slot] > 0]
        ranked = [(self.terms[candidates[slot]], float(chance[slot])) for slot in order]
        parent = ranked[0][0] if self._attacher.fits(chance) else None
        return Placement(parent, ranked[0][1] if ranked else 0.0, ranked)


def attach(
    terms: Sequence[Term | str],
    taxonomy: Iterable[tuple[Term | str, Term | str]],
    *,
    language: str = "",
    scorer: PairScorer | None = None,
    count: int = 5,
) -> list[Placement]:
    """A parent for each of `terms` among the (child, parent) edges of `taxonomy`."""
    return Taxonomy(taxonomy, scorer=scorer, language=language).attach(terms, count)
