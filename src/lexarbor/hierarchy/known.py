"""What the bundled lexicon knows of a term: its senses, and the classes above them.

A sense is a row of the lexicon. Its vector tells whether a defined term is in that sense.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexarbor.base import Base
from lexarbor.hierarchy.networks import expit
from lexarbor.hierarchy.nodes import blocks
from lexarbor.hierarchy.sense_vectors import SenseVectors, noun_and_verb_rows
from lexarbor.hierarchy.terms import Term, language_of, meaning

LANGUAGES = ("en", "zh")
"""Those of the lexicon's words."""
MOST_SENSES = 8
RARE_SENSES = 0.25
"""The power that is taken of a sense's frequency: a word that is listed beside its hypernym is likely in that sense."""
SAME_SENSE, SENSE_WIDTH = 0.7, 0.05
"""The cosine at which a definition is as likely as not to be that of a sense, and how fast that changes."""
ABOVE, NEAREST, BELOW = 1.0, 1.5, -2.0
"""Log odds, where the lexicon has a candidate parent above a term, nearer than any other candidate, or below it."""
ABOVE_IN_A_PAIR = 2.5
STEP = 0.8
"""What is left of a sense's weight after each edge."""

Weights = dict[int, float]
"""By sense."""


class Senses(NamedTuple):
    """Of some terms. Each is terms × senses."""

    own: csr_array
    above: csr_array
    near: csr_array
    """`above`, less with each edge."""


def matrix(rows: Iterable[Weights], width: int) -> csr_array:
    listed = list(rows)
    columns = np.fromiter((column for row in listed for column in row), np.int32)
    values = np.fromiter((value for row in listed for value in row.values()), np.float32)
    return csr_array((values, columns, np.cumsum([0, *map(len, listed)])), (len(listed), width))


class Known:
    def __init__(self, lexicon: Base, vectors: SenseVectors) -> None:
        self.lexicon, self.vectors, self.size = lexicon, vectors, noun_and_verb_rows(lexicon)
        self.senses, self._steps = lru_cache(1 << 16)(self._senses), lru_cache(1 << 15)(self._steps_up)

    def _senses(self, word: str, language: str, pos: str = "") -> Weights:
        """Each sense's share of the word's uses."""
        found = self.lexicon.lookup(word, pos) if language in LANGUAGES else []
        kept = sorted((s for s in found if s.row < self.size), key=lambda s: self.lexicon.pos(s.row))[:MOST_SENSES]
        uses = [sense.count + 1 / (1 + rank) for rank, sense in enumerate(kept)]
        return {sense.row: count / sum(uses) for sense, count in zip(kept, uses, strict=True)}

    def has(self, word: str, language: str) -> bool:
        """As any part of speech."""
        return language in LANGUAGES and bool(self.senses(word, language, "n") or self.lexicon.lookup(word))

    @cached_property
    def edges(self) -> csr_array:
        """hyponym × hypernym"""
        below, above = self.lexicon.is_a
        return csr_array((np.ones(len(below), np.float32), (below, above)), (self.size, self.size))

    def parents(self, row: int) -> list[int]:
        return list(self.edges.indices[self.edges.indptr[row] : self.edges.indptr[row + 1]].tolist())

    def _steps_up(self, row: int) -> dict[int, int]:
        """Each class above a sense, with its distance."""
        found, level, steps = dict[int, int](), [row], 0
        while level := [above for below in level for above in self.parents(below) if above not in found]:
            found |= dict.fromkeys(level, steps := steps + 1)
        return found

    def _meant(self, term: Term, vector: np.ndarray) -> Weights:
        """How likely each sense of its name is the one that `term` means."""
        definition, pos = meaning(term)
        if not (shares := self.senses(term.name, language_of(term), pos or "n")):
            return {}
        if not definition:
            return {row: (share / max(shares.values())) ** RARE_SENSES for row, share in shares.items()}
        if not self.vectors.is_indexed:
            return {}  # to read each term's senses would make a list several times as slow
        cosines = self.vectors.cosines(vector, list(shares))
        fits = expit((cosines - SAME_SENSE) / SENSE_WIDTH) * np.exp((cosines - cosines.max()) / SENSE_WIDTH)
        return dict(zip(shares, fits.tolist(), strict=True))

    def of(self, terms: Sequence[Term], vectors: np.ndarray) -> Senses:
        own = list(map(self._meant, terms, vectors))

        def above(senses: Weights, step: float) -> Weights:
            rising = sorted(senses, key=senses.__getitem__)  # of two senses with one class, the likelier counts
            return {to: senses[row] * step**steps for row in rising for to, steps in self._steps(row).items()}

        return Senses(matrix(own, self.size), *(matrix((above(x, step) for x in own), self.size) for step in (1, STEP)))


def _meeting(upward: csr_array, x: np.ndarray, own: csr_array, y: np.ndarray) -> np.ndarray:
    return np.asarray(upward[x].multiply(own[y]).sum(1))


def is_a_log_odds(senses: Senses, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """What the lexicon adds to each pair (x, y) of the terms."""
    up, down = (_meeting(senses.above, a, senses.own, b).clip(max=1) for a, b in ((x, y), (y, x)))
    return np.asarray(ABOVE_IN_A_PAIR * up + BELOW * down * (1 - up))


def parent_log_odds(queries: Senses, pool: Senses, candidates: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """(N, K): what the lexicon adds to each query's candidate parents."""
    log_odds = np.zeros(candidates.shape, np.float32)
    has_senses = valid & (np.diff(queries.own.indptr) > 0)[:, None] & (np.diff(pool.own.indptr) > 0)[candidates]
    for rows in blocks(len(candidates)):
        chosen = has_senses[rows]
        x, y = np.nonzero(chosen)[0] + rows.start, candidates[rows][chosen]
        up, near, down = values = np.zeros((3, *chosen.shape), np.float32)
        values[:, chosen] = [
            _meeting(queries.above, x, pool.own, y).clip(max=1),
            _meeting(queries.near, x, pool.own, y),
            _meeting(pool.above, y, queries.own, x).clip(max=1),
        ]
        log_odds[rows] = up * (ABOVE + NEAREST * (near == near.max(1, keepdims=True))) + BELOW * down * (1 - up)
    return log_odds
