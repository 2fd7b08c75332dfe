"""Building and attaching for a method that only scores pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.decoding import decode_tree
from lexarbor.hierarchy.genus import plainest
from lexarbor.hierarchy.graph import break_cycles
from lexarbor.hierarchy.protocol import (
    IS_A,
    Arrangement,
    Attacher,
    Choices,
    Discovery,
    Edges,
    Guide,
    PairScorer,
    TermPair,
)
from lexarbor.hierarchy.retrieval import top
from lexarbor.hierarchy.terms import Term
from lexarbor.models import Memory

ALL_PAIRS = 300
"""The longest list in which every pair is scored."""
ATTACH_CANDIDATES = 50


def with_phrases(
    scorer: PairScorer, terms: Sequence[Term], found: Sequence[Discovery], phrases: Sequence[list[str]]
) -> list[Discovery]:
    """What was `found` for each term, with those of its `phrases` that the scorer takes as its hypernyms."""
    pairs = [(x, Term(name, language=x.language)) for x, names in zip(terms, phrases, strict=True) for name in names]
    scores = iter(scorer.score(pairs).tolist() if pairs else ())
    return [one.joined(names, list(islice(scores, len(names)))) for one, names in zip(found, phrases, strict=True)]


def from_wording(scorer: PairScorer, terms: Sequence[Term]) -> list[Discovery]:
    """`discover` with no lexicon to search."""
    return with_phrases(scorer, terms, [Discovery([], [], [])] * len(terms), list(map(plainest, terms)))


class PairwiseScorer:
    """A `Scorer` made from `score` alone. A subclass that can `retrieve` takes lists of any length."""

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        raise NotImplementedError

    def retrieve(self, terms: Sequence[Term]) -> np.ndarray:
        """(terms, K): the positions in `terms` of each one's likely hypernyms."""
        raise DataError(f"this scorer names no candidates, so it takes at most {ALL_PAIRS} terms a hierarchy")

    def identify(self, terms: Sequence[Term], around: Sequence[Term] = ()) -> list[Term | DataError]:
        """An unknown term is no error here: its pairs score NaN."""
        return list(terms)

    def remembering(self, memory: Memory) -> Self:
        return self

    def guided(self, guide: Guide) -> Self:
        return self

    def overhear(self, encoder: Path, texts: Sequence[str], states: np.ndarray) -> None:
        """It shares no encoder."""

    def arrange(self, terms: Sequence[Term], tree: bool, certain: Edges) -> Arrangement:
        rows = np.arange(len(terms))
        candidates = np.tile(rows, (len(terms), 1)) if len(terms) <= ALL_PAIRS else self.retrieve(terms)
        pairs = [(i, j) for i, row in enumerate(candidates.tolist()) for j in row]
        scores = np.nan_to_num(self.score([(terms[i], terms[j]) for i, j in pairs]))
        if tree:
            choices = Choices(candidates, scores.reshape(candidates.shape) * (candidates != rows[:, None]))
            return Arrangement(decode_tree(choices, certain, least_risk=False), {})
        likely = {pair: s for pair, s in zip(pairs, scores.tolist(), strict=True) if s >= IS_A}
        return Arrangement(break_cycles(likely | certain), {})

    def discover(self, terms: Sequence[Term]) -> list[Discovery]:
        return from_wording(self, terms)

    def define(self, classes: Mapping[Term, Sequence[Term]]) -> list[Term]:
        return list(classes)

    def attacher(self, terms: Sequence[Term], edges: Sequence[tuple[int, int]], learn: bool) -> Attacher:
        return _PairAttacher(self, terms)


@dataclass(frozen=True)
class Pairwise(PairwiseScorer):
    scorer: PairScorer

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        return self.scorer.score(pairs)


@dataclass(frozen=True)
class _PairAttacher:
    scorer: PairScorer
    taxonomy: Sequence[Term]

    def choose(self, terms: Sequence[Term]) -> Choices:
        scores = np.nan_to_num([self.scorer.score([(term, other) for other in self.taxonomy]) for term in terms])
        best = top(scores, ATTACH_CANDIDATES)
        return Choices(best, np.take_along_axis(scores, best, 1))

    def child_scores(self, terms: Sequence[Term]) -> np.ndarray:
        return np.nan_to_num([self.scorer.score([(other, term) for other in self.taxonomy]) for term in terms])

    def fits(self, probability: np.ndarray) -> bool:
        return bool(probability.max() >= IS_A)
