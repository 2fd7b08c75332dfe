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


def breadth(pool: Nodes) -> np.ndarray:
    """(terms, 2): how much of the list lies below each term, and how that compares with the broadest term's share."""
    sample = pool.roles.below[:: max(1, len(pool) // 64)]
    share = np.log(expit(pool.roles.above @ sample.T).mean(1) + 1e-3)
    return np.column_stack([share + 3, share - share.max()]) / 2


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
        offspring, forebears = edges.T @ pool.vectors, upward @ pool.roles.above
        return cls(pool, edges, np.column_stack([*facts, breadths]), offspring, forebears)


class Question:
    """Terms with their candidates: all that stays the same from round to round."""

    def __init__(self, queries: Nodes, pool: Nodes, index: Index, parents: np.ndarray | None = None) -> None:
        self.queries, self.size, self.within = queries, len(pool), parents is None
        self.found: Retrieved = retrieve(queries, pool, index, parents)
        self.pairs = pair_features(queries, pool, self.found.candidates, np.arange(len(queries)))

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
        for slot in range(found.neighbours.shape[1]):
            shared = _at(edges[found.neighbours[:, slot]], candidates)
            nearest = np.maximum(nearest, shared * found.similarity[:, slot, None])
        voted = sparse(found.neighbours, votes, self.size) @ edges
        columns = [
            chance,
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
