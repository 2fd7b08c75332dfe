"""Choosing among a term's candidate parents in the light of the structure around them.

In `build` that structure is the last round's guess; in `attach` it is the user's taxonomy.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from lexarbor.hierarchy.networks import rank
from lexarbor.hierarchy.nodes import BLOCK, Nodes, dots, pair_features
from lexarbor.hierarchy.protocol import Choices
from lexarbor.hierarchy.retrieval import Index, Retrieved, retrieve

NEGLIGIBLE = 0.02


def sparse(columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    rows, slots = np.nonzero(values > NEGLIGIBLE)
    return csr_array((values[rows, slots].astype(np.float32), (rows, columns[rows, slots])), (len(columns), width))


def _at(matrix: csr_array, columns: np.ndarray) -> np.ndarray:
    rows = np.arange(columns.size) // columns.shape[1]
    return np.asarray(matrix[rows, columns.ravel()]).reshape(columns.shape)


def _standard(values: np.ndarray) -> np.ndarray:
    return np.asarray((values - values.mean(0)) / (values.std(0) + 0.1) / 2)


def _low(values: np.ndarray) -> np.ndarray:
    """The mean of each row's lowest third: a root is not far from any branch."""
    count = 1 + values.shape[1] // 3
    return np.asarray(np.partition(values, count - 1, 1)[:, :count].mean(1))


def breadth(pool: Nodes) -> np.ndarray:
    """(terms, 18): how each term stands to the list as a whole. First, the logarithm of the share that lies below it.

    A root is above many, below few, and near the centre, and more so than any other term.
    """
    sample, read = slice(None, None, max(1, len(pool) // 64)), pool.roles
    over, under = read.above @ read.below[sample].T, read.below @ read.above[sample].T
    signs = [
        np.log(expit(over).mean(1) + 1e-3) / 2 + 1.5,
        over.mean(1) / 2 + 2,
        (over - under).mean(1) / 2,
        pool.vectors @ pool.vectors.mean(0) * 5,
        _low(over) / 2 + 2,
        _low(pool.vectors @ pool.vectors[sample].T) * 5,
    ]
    columns = np.column_stack(signs)
    return np.column_stack([columns, columns - columns.max(0), _standard(columns)])


@dataclass(frozen=True)
class Structure:
    """A graph over `pool`, certain or not, and what it says of each node."""

    pool: Nodes
    edges: csr_array
    """child × parent"""
    facts: np.ndarray
    offspring: np.ndarray
    """The sum of each node's children's vectors."""
    forebears: np.ndarray
    """The `above` role of each node's parent."""

    @classmethod
    def of(cls, pool: Nodes, edges: csr_array, breadths: np.ndarray) -> "Structure":
        upward = csr_array(edges / edges.sum(1).clip(min=1)[:, None])
        depth, size = np.zeros(len(pool), np.float32), np.zeros(len(pool), np.float32)
        for _ in range(6):
            depth, size = upward @ (depth + 1), upward.T @ (size + 1)
        facts = [
            1 - upward.sum(1),
            (depth - depth.mean()) / 2,
            np.log1p(size) / 2,
            size.clip(max=len(pool)) / len(pool),
        ]
        facts += [np.log(facts[0].clip(min=1e-3) / max(1e-3, facts[0].max())) / 3, size / (size.max() + 0.1)]
        offspring, forebears = edges.T @ pool.vectors, upward @ pool.roles.above
        return cls(pool, edges, np.column_stack([*facts, breadths]), offspring, forebears)


class Question:
    """Terms with their candidates: all that stays the same from round to round."""

    def __init__(self, queries: Nodes, pool: Nodes, index: Index, parents: np.ndarray | None = None) -> None:
        self.queries, self.size, self.within = queries, len(pool), parents is None
        self.found: Retrieved = retrieve(queries, pool, index, parents)
        self.pairs = pair_features(queries, pool, self.found.candidates, np.arange(len(queries)))
        # The cosine once the list's common topic is taken out.
        centre, candidates = pool.vectors.mean(0), self.found.candidates
        own, other, common = (queries.vectors @ centre)[:, None], (pool.vectors @ centre)[candidates], centre @ centre
        lengths = ((1 - 2 * own + common) * (1 - 2 * other + common)).clip(min=1e-3) ** 0.5
        self.closeness = 2 * (self.pairs[..., 4] / 2 - own - other + common) / lengths

    def first_guess(self) -> Choices:
        logits = np.where(self.found.valid, self.pairs[..., 0].astype(np.float32) * 4, -1e4)
        return Choices(self.found.candidates, softmax(np.pad(logits, ((0, 0), (0, 1))), 1)[:, :-1])

    def context(self, guess: Choices, structure: Structure) -> np.ndarray:
        """(N, K, features) of each candidate's place in `structure`, given the terms' own last `guess`."""
        found, edges, vectors = self.found, structure.edges, self.queries.vectors
        candidates, chance = found.candidates, guess.probability
        own = sparse(candidates, chance, self.size)
        # Within one list a term is among its candidates' children, and must not count as its own sibling.
        mine = chance * (chance > NEGLIGIBLE) * self.within
        siblings = (edges.sum(0)[candidates] - mine).clip(min=0)
        likeness = dots(vectors, structure.offspring, candidates)
        spread = np.vecdot(structure.offspring, structure.offspring)[candidates] - 2 * mine * likeness + mine**2
        votes = softmax(found.similarity * 12, 1)
        nearest = np.zeros(chance.shape, np.float32)
        theirs = edges[found.neighbours.ravel()].tocoo()  # a row for each neighbour of each term
        asker = theirs.row // found.neighbours.shape[1]
        link, slot = np.nonzero(candidates[asker] == theirs.col[:, None])
        np.maximum.at(nearest, (asker[link], slot), (theirs.data * found.similarity.ravel()[theirs.row])[link])
        voted = sparse(found.neighbours, votes, self.size) @ edges
        columns = [
            chance,
            self.closeness,
            np.log(chance + 1e-4) / 4,
            guess.none[:, None],
            np.log1p(siblings),
            siblings.clip(max=1),
            siblings / self.size * 4,
            2 * (likeness - mine) / (siblings + 0.2),
            2 * (likeness - mine) / np.sqrt(spread.clip(min=0) + 0.1),
            2 * nearest,
            2 * _at(voted, candidates),
            2 * _at(voted @ edges, candidates),
            2 * found.similarity[:, :1],
            _at(own @ edges, candidates),
            _siblings(own, edges, candidates),
            dots(self.queries.roles.below, structure.forebears, candidates) / 4,
            np.full((1, 1), np.log(self.size) / 2 - 2),
            *np.moveaxis(structure.facts[candidates], 2, 0),
        ]
        if self.within:
            columns += [
                _at(csr_array(edges.T), candidates),
                np.log1p(edges.sum(0))[:, None],
                *structure.facts.T[..., None],
            ]
        return np.stack(np.broadcast_arrays(*columns), 2, dtype=np.float16)

    def answer(self, weights: Mapping[str, np.ndarray], context: np.ndarray) -> Choices:
        parts = []
        for start in range(0, len(context), BLOCK):
            rows = slice(start, start + BLOCK)
            features = np.concatenate([self.pairs[rows], context[rows]], 2, dtype=np.float32)
            parts.append(softmax(rank(weights, features, self.found.valid[rows], np), 1)[:, :-1])
        return Choices(self.found.candidates, np.concatenate(parts))


def _siblings(own: csr_array, edges: csr_array, candidates: np.ndarray) -> np.ndarray:
    """The chance that a term and its candidate have the same parent."""
    theirs = edges[candidates.ravel()].tocoo()  # a row for each pair
    shared = theirs.data * own[theirs.row // candidates.shape[1], theirs.col] if theirs.nnz else None
    return np.bincount(theirs.row, shared, candidates.size).reshape(candidates.shape)
