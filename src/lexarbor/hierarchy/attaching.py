"""Placing new terms in a taxonomy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.graph import ancestors, check_acyclic, parents_of
from lexarbor.hierarchy.loading import load
from lexarbor.hierarchy.model import NeuralScorer, same
from lexarbor.hierarchy.protocol import Choices, PairScorer
from lexarbor.hierarchy.retrieval import top
from lexarbor.hierarchy.seed import Seed, habits
from lexarbor.hierarchy.terms import Term, as_term, in_place, spelling
from lexarbor.records.cells import is_missing

NOTHING_FITS = 0.8
"""How sure the model must be that no term of the taxonomy is a parent, to say so."""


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

    With `learn`, the model first learns how the edges' authors choose parents.
    """

    def __init__(
        self,
        edges: Iterable[tuple[Term | str, Term | str]],
        alone: Iterable[Term | str] = (),
        scorer: PairScorer | None = None,
        learn: bool = True,
    ) -> None:
        given = [(as_term(child), as_term("" if is_missing(parent) else parent)) for child, parent in edges]
        alone = [*alone, *(child for child, parent in given if not parent.name)]  # as `hierarchy build` lists them
        pairs = sorted({(child, parent) for child, parent in given if parent.name})
        check_acyclic(pairs, lambda term: term.name)
        self.terms = sorted({term for pair in pairs for term in pair}.union(map(as_term, alone)))
        if not self.terms:
            raise DataError("the taxonomy has no terms")
        place = {term: i for i, term in enumerate(self.terms)}
        self.edges = [(place[child], place[parent]) for child, parent in pairs]
        self.scorer = scorer or load()
        self._named = parents_of((spelling(term.name), i) for i, term in enumerate(self.terms))
        self._children = parents_of((parent, child) for child, parent in self.edges)
        if isinstance(self.scorer, NeuralScorer):
            pool, links = self.scorer.read(self.terms), np.array(self.edges, int).reshape(-1, 2)
            self._seed = Seed(pool, links)
            self._habits = habits(pool, links, self.scorer.weights["attach"]) if learn else None

    def attach(self, terms: Sequence[Term | str], count: int = 5) -> list[Placement]:
        """A place for each term, with `count` candidates. No term's place depends on the other new terms.

        A value that is no text, such as an empty pandas cell, gets a `DataError` in its place.
        """
        return in_place(terms, as_term, lambda new: self._attach(new, count))

    def _attach(self, new: list[Term], count: int) -> list[Placement]:
        placements = []
        for start in range(0, len(new), 2048):
            choices = self._choose(part := new[start : start + 2048])
            rows = zip(part, choices.candidates, choices.probability, strict=True)
            placements += [self._place(*row, count) for row in rows]
        return placements

    def likely_children(self, terms: Sequence[Term], count: int) -> list[list[Term]]:
        """For each term, the `count` terms of the taxonomy that are likeliest to belong directly under it."""
        found = []
        for start in range(0, len(terms), 256):
            part = terms[start : start + 256]
            if isinstance(self.scorer, NeuralScorer):
                scores = self.scorer.read(part).roles.parent @ self._seed.structure.pool.roles.child.T
            else:
                scores = np.nan_to_num([self.scorer.score([(other, term) for other in self.terms]) for term in part])
            found += [[self.terms[i] for i in row] for row in top(scores, count).tolist()]
        return found

    def _choose(self, terms: list[Term]) -> Choices:
        if isinstance(self.scorer, NeuralScorer):
            return self._seed.choose(self.scorer.read(terms), self.scorer.weights["attach"], self._habits)
        scores = np.nan_to_num([self.scorer.score([(term, other) for other in self.terms]) for term in terms])
        best = top(scores, 50)
        return Choices(best, np.take_along_axis(scores, best, 1))

    def _place(self, term: Term, candidates: np.ndarray, chance: np.ndarray, count: int) -> Placement:
        # A term that is already there may go neither under itself nor under what is below it.
        itself = [i for i in self._named.get(spelling(term.name), []) if same(term, self.terms[i])]
        barred = np.isin(candidates, [*itself, *ancestors(self._children, itself)])
        if barred.any():
            chance = np.where(barred, 0, chance) / max(1 - chance[barred].sum(), chance[~barred].sum(), 1e-9)
        order = [slot for slot in np.argsort(-chance, kind="stable")[:count] if chance[slot] > 0]
        ranked = [(self.terms[candidates[slot]], float(chance[slot])) for slot in order]
        fits = chance.sum() > 1 - NOTHING_FITS if isinstance(self.scorer, NeuralScorer) else chance.max() >= 0.5
        return Placement(ranked[0][0] if fits else None, ranked[0][1] if ranked else 0.0, ranked)


def attach(
    terms: Sequence[Term | str],
    taxonomy: Iterable[tuple[Term | str, Term | str]],
    *,
    scorer: PairScorer | None = None,
    count: int = 5,
) -> list[Placement]:
    """A parent for each of `terms` among the (child, parent) edges of `taxonomy`."""
    return Taxonomy(taxonomy, scorer=scorer).attach(terms, count)
