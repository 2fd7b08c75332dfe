"""Ranking a term's candidate parents in view of the graph around them.

In `build` that graph is the last round's guess; in `attach` it is the user's taxonomy. Features are scaled to about
unit range. Their order and scales are part of a saved model's format.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lexarbor.hierarchy.networks import MASKED, Arrays, expit, rank, softmax
from lexarbor.hierarchy.nodes import BLOCK, Features, Nodes, dots, pair_feature, pair_features
from lexarbor.hierarchy.protocol import Choices
from lexarbor.hierarchy.retrieval import Index, Retrieved, retrieve

NEGLIGIBLE = 0.02
"""A guessed edge of less probability is dropped, which keeps the guessed graph sparse."""
SAMPLE = 64
"""How many terms stand for the whole list, so that generality takes linear time."""
LEVELS = 6
"""Depths and subtree sizes are counted over this many edges, since a guessed graph may have cycles."""
VOTE_SHARPNESS = 12
"""The inverse temperature with which similar terms vote for their own parents."""


def sparse(columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    rows, slots = np.nonzero(values > NEGLIGIBLE)
    return csr_array((values[rows, slots].astype(np.float32), (rows, columns[rows, slots])), (len(columns), width))


def _at(matrix: csr_array, columns: np.ndarray) -> np.ndarray:
    rows = np.arange(columns.size) // columns.shape[1]
    return np.asarray(matrix[rows, columns.ravel()]).reshape(columns.shape)


def _lowest_third(values: np.ndarray) -> np.ndarray:
    """The mean of each row's lowest third: a root is not far from any branch."""
    count = 1 + values.shape[1] // 3
    return np.asarray(np.partition(values, count - 1, 1)[:, :count].mean(1))


def generality(pool: Nodes) -> Features:
    """Signs that a term is a root of its list: it is above many terms, below few, and near the centre.

    Each sign comes as it is, as its gap to the list's highest, and standardised.
    """
    sample, roles = slice(None, None, max(1, len(pool) // SAMPLE)), pool.roles
    over, under = roles.above @ roles.below[sample].T, roles.below @ roles.above[sample].T  # is-a logits
    signs = {
        "share_below": np.log(expit(over).mean(1) + 1e-3) / 2 + 1.5,
        "mean_over": over.mean(1) / 2 + 2,
        "asymmetry": (over - under).mean(1) / 2,
        "centrality": pool.vectors @ pool.vectors.mean(0) * 5,
        "least_over": _lowest_third(over) / 2 + 2,
        "least_cosine": _lowest_third(pool.vectors @ pool.vectors[sample].T) * 5,
    }
    values = np.column_stack(list(signs.values()))
    forms = {"": values, "_gap": values - values.max(0), "_z": (values - values.mean(0)) / (values.std(0) + 0.1) / 2}
    return {name + suffix: form[:, i] for suffix, form in forms.items() for i, name in enumerate(signs)}


@dataclass(frozen=True)
class Structure:
    """A graph, certain or guessed, and what it says of each node."""

    edges: csr_array
    """child × parent"""
    features: Features
    child_vectors: np.ndarray
    """The sum of each node's children's vectors."""
    parent_roles: np.ndarray
    """The `above` role of each node's parent."""

    @classmethod
    def of(cls, pool: Nodes, edges: csr_array, general: Features) -> "Structure":
        upward = csr_array(edges / edges.sum(1).clip(min=1)[:, None])
        depth, size = np.zeros(len(pool), np.float32), np.zeros(len(pool), np.float32)
        for _ in range(LEVELS):
            depth, size = upward @ (depth + 1), upward.T @ (size + 1)
        is_root = 1 - upward.sum(1)
        features = {
            "is_root": is_root,
            "depth": (depth - depth.mean()) / 2,
            "log_subtree": np.log1p(size) / 2,
            "subtree_share": size.clip(max=len(pool)) / len(pool),
            "root_gap": np.log(is_root.clip(min=1e-3) / max(1e-3, is_root.max())) / 3,
            "subtree_to_largest": size / (size.max() + 0.1),
        }
        return cls(edges, features | general, edges.T @ pool.vectors, upward @ pool.roles.above)


class Candidates:
    """Each query's candidate parents in `pool`, with the features that stay the same from round to round.

    `parents` gives a parent of each term of `pool`. Without it, the queries are the pool itself.
    """

    def __init__(self, queries: Nodes, pool: Nodes, index: Index, parents: np.ndarray | None = None) -> None:
        self.queries, self.size, self.within = queries, len(pool), parents is None
        self.found: Retrieved = retrieve(queries, pool, index, parents)
        self.pairs = pair_features(queries, pool, self.found.candidates, np.arange(len(queries)))
        # The cosine once the list's common topic is taken out.
        centre, candidates = pool.vectors.mean(0), self.found.candidates
        own, other, common = (queries.vectors @ centre)[:, None], (pool.vectors @ centre)[candidates], centre @ centre
        lengths = ((1 - 2 * own + common) * (1 - 2 * other + common)).clip(min=1e-3) ** 0.5
        self.closeness = 2 * (pair_feature(self.pairs, "cosine") - own - other + common) / lengths

    def first_guess(self) -> Choices:
        """From the edge logits alone, against a logit of 0 for having no parent."""
        logits = np.where(self.found.valid, pair_feature(self.pairs, "edge").astype(np.float32), MASKED)
        return Choices(self.found.candidates, softmax(np.pad(logits, ((0, 0), (0, 1))), 1)[:, :-1])

    def context(self, guess: Choices, structure: Structure) -> np.ndarray:
        """(N, K, features) of each candidate's place in `structure`, given the queries' own last `guess`."""
        found, edges, children = self.found, structure.edges, structure.child_vectors
        candidates, chance = found.candidates, guess.probability
        own = sparse(candidates, chance, self.size)
        # Within one list a term is among its candidates' children, and must not count as its own sibling.
        mine = chance * (chance > NEGLIGIBLE) * self.within
        siblings = (edges.sum(0)[candidates] - mine).clip(min=0)
        likeness = dots(self.queries.vectors, children, candidates)
        spread = np.vecdot(children, children)[candidates] - 2 * mine * likeness + mine**2
        votes = sparse(found.neighbours, softmax(found.similarity * VOTE_SHARPNESS, 1), self.size) @ edges
        features = {
            "guess": chance,
            "closeness": self.closeness,
            "log_guess": np.log(chance + 1e-4) / 4,
            "no_parent": guess.none[:, None],
            "log_siblings": np.log1p(siblings),
            "has_siblings": siblings.clip(max=1),
            "sibling_share": siblings / self.size * 4,
            "mean_sibling_cosine": 2 * (likeness - mine) / (siblings + 0.2),
            "sibling_centroid_cosine": 2 * (likeness - mine) / np.sqrt(spread.clip(min=0) + 0.1),
            "nearest_sibling_cosine": 2 * _nearest_child(found, edges),
            "parent_of_neighbours": 2 * _at(votes, candidates),
            "grandparent_of_neighbours": 2 * _at(votes @ edges, candidates),
            "nearest_cosine": 2 * found.similarity[:, :1],
            "is_grandparent": _at(own @ edges, candidates),
            "is_sibling": _same_parent(own, edges, candidates),
            "is_a_its_parent": dots(self.queries.roles.below, structure.parent_roles, candidates) / 4,
            "log_list_size": np.full((1, 1), np.log(self.size) / 2 - 2),
            **{f"candidate_{name}": values[candidates] for name, values in structure.features.items()},
        }
        if self.within:
            features |= {
                "is_child": _at(csr_array(edges.T), candidates),
                "log_children": np.log1p(edges.sum(0))[:, None],
                **{f"own_{name}": values[:, None] for name, values in structure.features.items()},
            }
        return np.stack(np.broadcast_arrays(*features.values()), 2, dtype=np.float16)

    def rank(self, weights: Arrays, context: np.ndarray) -> Choices:
        parts = []
        for start in range(0, len(context), BLOCK):
            rows = slice(start, start + BLOCK)
            features = np.concatenate([self.pairs[rows], context[rows]], 2, dtype=np.float32)
            parts.append(softmax(rank(weights, features, self.found.valid[rows], np), 1)[:, :-1])
        return Choices(self.found.candidates, np.concatenate(parts))


def _nearest_child(found: Retrieved, edges: csr_array) -> np.ndarray:
    """The highest cosine between a query and those of its neighbours that are the candidate's children."""
    nearest = np.zeros(found.candidates.shape, np.float32)
    theirs = edges[found.neighbours.ravel()].tocoo()  # a row for each neighbour of each query
    query = theirs.row // found.neighbours.shape[1]
    link, slot = np.nonzero(found.candidates[query] == theirs.col[:, None])
    np.maximum.at(nearest, (query[link], slot), (theirs.data * found.similarity.ravel()[theirs.row])[link])
    return nearest


def _same_parent(own: csr_array, edges: csr_array, candidates: np.ndarray) -> np.ndarray:
    """The chance that a term and its candidate have the same parent."""
    theirs = edges[candidates.ravel()].tocoo()  # a row for each pair
    shared = theirs.data * own[theirs.row // candidates.shape[1], theirs.col] if theirs.nnz else None
    return np.bincount(theirs.row, shared, candidates.size).reshape(candidates.shape)
