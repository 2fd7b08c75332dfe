"""What the bundled lexicon knows of a term: its senses, and the classes above them.

A sense is a row of the lexicon. Its vector tells whether a defined term is in that sense.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexarbor.base import Base, WordSense
from lexarbor.hierarchy.networks import expit
from lexarbor.hierarchy.nodes import blocks
from lexarbor.hierarchy.sense_vectors import SenseVectors, noun_and_verb_rows
from lexarbor.hierarchy.terms import Term, language_of, meaning

LANGUAGES = ("en", "zh")
"""Those of the lexicon's words."""
MOST_SENSES = 8
RARE_SENSES, RARE_CLASSES = 0.25, 0.25
"""The power that is taken of a sense's frequency, and again for a class: its hyponym shows which sense is meant."""
SAME_SENSE, SENSE_WIDTH = 0.85, 0.02
"""The cosine at which a definition is as likely as not to be that of a sense, and how fast that changes."""
ABOVE, NEAREST, BELOW, APART = -2.0, 4.0, -2.0, -2.0
"""Log odds, where the lexicon has a candidate parent above a term, nearer than any other, below it, or elsewhere.

`NEAREST` falls with distance: a far class loses, since the list may have a nearer one that the lexicon lacks.
`APART` counts by the square of the share of the list that the lexicon has, or it would favour every unknown phrase.
"""
HAS_PARENT = 2.0
"""Against "nothing fits" in `attach`, where the lexicon has a candidate above the term."""
ABOVE_IN_A_PAIR = 7.0
"""A pair has no list to tell its senses, so the square of a sense's weight counts there."""
ONE_SENSE, USUAL_SENSE = 7.0, 3
"""The log odds of synonyms for two names of one sense, and the power that leaves only their usual senses."""
SAMPLED_TERMS = 256
"""So many of a taxonomy's terms tell how much of it the lexicon has."""
STEP = 0.8
"""What is left of a sense's weight after each edge."""

_ASIDE = re.compile(r"\(.*?\)")

Weights = dict[int, float]
"""By sense."""


class Senses(NamedTuple):
    """Of some terms. Each matrix is terms × senses."""

    own: csr_array
    as_class: csr_array
    above: csr_array
    near: csr_array
    """`above`, less with each edge."""
    listed: np.ndarray
    """For each term, how surely the lexicon has it."""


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
        found = list({sense.row: sense for each in found for sense in self._in_wordnet(each)}.values())
        kept = sorted((s for s in found if s.row < self.size), key=lambda s: self.lexicon.pos(s.row))[:MOST_SENSES]
        uses = [sense.count + 1 / (1 + rank) for rank, sense in enumerate(kept)]
        return {sense.row: count / sum(uses) for sense, count in zip(kept, uses, strict=True)}

    def _in_wordnet(self, sense: WordSense) -> list[WordSense]:
        """A sense that only CC-CEDICT has is taken as the commonest one of the noun that translates it."""
        if sense.row < self.lexicon.synset_rows:
            return [sense]
        translation = _ASIDE.sub("", self.lexicon.definition(sense.row)).partition(";")[0].strip()
        return [found._replace(count=0) for found in self.lexicon.senses(translation, "n")[: translation.isascii()]]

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

        powers = (1 if meaning(term)[0] else RARE_CLASSES for term in terms)
        as_class = ({row: x**power for row, x in senses.items()} for senses, power in zip(own, powers, strict=True))
        far, near = (matrix((above(senses, step) for senses in own), self.size) for step in (1, STEP))
        listed = np.array([max(senses.values(), default=0) for senses in own], np.float32)
        return Senses(matrix(own, self.size), matrix(as_class, self.size), far, near, listed)


def _meeting(upward: csr_array, x: np.ndarray, own: csr_array, y: np.ndarray) -> np.ndarray:
    """The weight of the likeliest sense in which the two meet."""
    return np.asarray(upward[x].multiply(own[y]).max(1).toarray().ravel() if len(x) else np.zeros(0))


def is_a_log_odds(senses: Senses, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """What the lexicon adds to each pair (x, y) of the terms."""
    up = _meeting(senses.above.power(2), x, senses.as_class, y)
    down = _meeting(senses.above, y, senses.own, x)
    return np.asarray(ABOVE_IN_A_PAIR * up + BELOW * down * (1 - up))


def _known_pairs(
    queries: Senses, pool: Senses, candidates: np.ndarray, valid: np.ndarray
) -> Iterator[tuple[slice, np.ndarray, np.ndarray, np.ndarray]]:
    """For each block of queries: its rows, the slots in which both terms have senses, and those two terms."""
    has_senses = valid & (np.diff(queries.own.indptr) > 0)[:, None] & (np.diff(pool.own.indptr) > 0)[candidates]
    for rows in blocks(len(candidates)):
        chosen = has_senses[rows]
        yield rows, chosen, np.nonzero(chosen)[0] + rows.start, candidates[rows][chosen]


def parent_log_odds(
    queries: Senses, pool: Senses, candidates: np.ndarray, valid: np.ndarray, listed_share: float, placed: float = 0
) -> np.ndarray:
    """(N, K): what the lexicon adds to each query's candidate parents, and `placed` to all if one is above it."""
    log_odds = np.zeros(candidates.shape, np.float32)
    coverage = listed_share**2
    for rows, chosen, x, y in _known_pairs(queries, pool, candidates, valid):
        up, near, down, listed = values = np.zeros((4, *chosen.shape), np.float32)
        values[:, chosen] = [
            _meeting(queries.above, x, pool.as_class, y),
            _meeting(queries.near, x, pool.as_class, y),
            _meeting(pool.above, y, queries.own, x),
            queries.listed[x] * pool.listed[y] * coverage,
        ]
        nearest = near == near.max(1, keepdims=True)
        log_odds[rows] = up * ABOVE + NEAREST * nearest * near + (1 - up) * (BELOW * down + APART * listed)
        log_odds[rows] += placed * up.max(1, keepdims=True)
    return log_odds


class KnownParents:
    """What the lexicon adds to new terms' candidates in a taxonomy. A few new terms look up only their candidates."""

    def __init__(self, known: Known, terms: Sequence[Term], vectors: np.ndarray) -> None:
        self.known, self.terms, self.vectors = known, terms, vectors
        self._share = float(self._of(np.arange(0, len(terms), 1 + len(terms) // SAMPLED_TERMS)).listed.mean())

    def _of(self, rows: np.ndarray) -> Senses:
        return self.known.of([self.terms[row] for row in rows.tolist()], self.vectors[rows])

    @cached_property
    def _all(self) -> Senses:
        return self.known.of(self.terms, self.vectors)

    def log_odds(self, new: Senses, candidates: np.ndarray, valid: np.ndarray) -> np.ndarray:
        if candidates.size >= len(self.terms):
            return parent_log_odds(new, self._all, candidates, valid, self._share, HAS_PARENT)
        rows, places = np.unique(candidates, return_inverse=True)
        return parent_log_odds(new, self._of(rows), places.reshape(candidates.shape), valid, self._share, HAS_PARENT)


def synonym_log_odds(senses: Senses, candidates: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """(N, K): what the lexicon adds to a term's being a synonym of each of its candidates."""
    log_odds, usual = np.zeros(candidates.shape, np.float32), senses.own.power(USUAL_SENSE)
    for rows, chosen, x, y in _known_pairs(senses, senses, candidates, valid):
        log_odds[rows][chosen] = ONE_SENSE * _meeting(usual, x, usual, y)
    return log_odds
