"""Ranking a term's candidate parents in view of the graph around them.

In `build` that graph is the last round's guess; in `attach` it is the user's taxonomy. Features are scaled to about
unit range. Their order and scales are part of a saved model's format.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lexarbor.hierarchy.networks import MASKED, Arrays, expit, rank, softmax
from lexarbor.hierarchy.nodes import LEARNED, Nodes, blocks, dots, pair_features, stacked, take
from lexarbor.hierarchy.protocol import Choices
from lexarbor.hierarchy.retrieval import Index, Retrieved, Topic, retrieve
from lexarbor.hierarchy.usage import Features, Usage

NEGLIGIBLE = 0.02
"""A guessed edge of less probability is dropped, which keeps the guessed graph sparse."""
SAMPLE = 64
"""How many terms stand for the whole list, so that generality takes linear time."""
LEVELS = 6
"""Depths and subtree sizes are counted over this many edges, since a guessed graph may have cycles."""
KEPT_QUERIES = 30_000
"""A longer list's pair features are worked out anew in each round, since they take 7 kB a term."""
VOTE_SHARPNESS = 12
"""The inverse temperature with which similar terms vote for their own parents."""


def sparse(columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    rows, slots = np.nonzero(values > NEGLIGIBLE)
    return csr_array((values[rows, slots].astype(np.float32), (rows, columns[rows, slots])), (len(columns), width))


def at(matrix: csr_array, columns: np.ndarray) -> np.ndarray:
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
    reversed_edges: csr_array
    upward: csr_array
    """`edges`, with each child's summing to at most one."""
    votes: csr_array
    features: Features
    children: np.ndarray
    child_vectors: np.ndarray
    """The sum of each node's children's vectors."""
    spread: np.ndarray
    """Its squared length."""

    @classmethod
    def of(cls, pool: Nodes, edges: csr_array, general: Features, usage: Usage) -> "Structure":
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
        child_vectors, reversed_edges = edges.T @ pool.vectors, csr_array(edges.T)
        spread = np.vecdot(child_vectors, child_vectors)
        return cls(
            edges, reversed_edges, upward, usage.votes(edges), features | general, edges.sum(0), child_vectors, spread
        )


class Candidates:
    """Each query's candidate parents in `pool`, with the features that stay the same from round to round.

    `parents` gives a parent of each term of `pool`. Without it, the queries are the pool itself.
    """

    def __init__(
        self, queries: Nodes, pool: Nodes, index: Index, usage: Usage, parents: np.ndarray | None = None
    ) -> None:
        self.queries, self.pool, self.usage, self.within = queries, pool, usage, parents is None
        self.found: Retrieved = retrieve(queries, pool, index, usage, parents)
        self._pairs: list[np.ndarray] = []
        columns: dict[str, list[np.ndarray]] = {}
        for rows in blocks(len(queries)):
            features = self._pair_features(rows)
            self._pairs += [stacked(features)] if len(queries) <= KEPT_QUERIES else []
            for name in features.keys() & {"edge", "cosine", *usage.style}:
                columns.setdefault(name, []).append(features[name].astype(np.float16))
        self._columns = {name: np.concatenate(parts) for name, parts in columns.items()}
        self.closeness = Topic(queries, pool).closeness(self.pair_feature("cosine"), slice(None), self.found.candidates)

    def _pair_features(self, rows: slice) -> Features:
        candidates, valid = self.found.candidates[rows], self.found.valid[rows]
        features = pair_features(self.queries, self.pool, candidates, np.arange(len(self.queries))[rows])
        return features | self.usage.pair_features(self.queries.wording, rows, candidates, valid)

    def pair_feature(self, name: str) -> np.ndarray:
        """(N, K), unscaled."""
        return self._columns[name] / LEARNED.get(name, 1)

    def first_guess(self) -> Choices:
        """From the vectors alone, against a logit of 0 for having no parent."""
        logits = self.pair_feature("edge").astype(np.float32) + self.usage.topic_weight * self.closeness
        logits = np.where(self.found.valid, logits, MASKED)
        return Choices(self.found.candidates, softmax(np.pad(logits, ((0, 0), (0, 1))), 1)[:, :-1])

    def features(self, guess: Choices, structure: Structure) -> Iterator[np.ndarray]:
        """(rows, K, features) for each block of queries, given their own last `guess`."""
        style = self._style(guess) if self.within else {}
        for number, rows in enumerate(blocks(len(self.queries))):
            pairs = self._pairs[number] if self._pairs else stacked(self._pair_features(rows))
            own = Choices(guess.candidates[rows], guess.probability[rows])
            context = self._place(rows, own, structure) | self._habits(rows, own, structure) | style
            yield np.concatenate([pairs, stacked(context)], 2)

    def _place(self, rows: slice, guess: Choices, structure: Structure) -> Features:
        """Each candidate's place in `structure`."""
        found, edges, size = take(self.found, rows), structure.edges, len(self.pool)
        candidates, chance = found.candidates, guess.probability
        own = sparse(candidates, chance, size)
        # Within one list a term is among its candidates' children, and must not count as its own sibling.
        mine = chance * (chance > NEGLIGIBLE) * self.within
        siblings = (structure.children[candidates] - mine).clip(min=0)
        likeness = dots(self.queries.vectors[rows], structure.child_vectors, candidates)
        spread = structure.spread[candidates] - 2 * mine * likeness + mine**2
        votes = sparse(found.neighbours, softmax(found.similarity * VOTE_SHARPNESS, 1), size) @ edges
        distinct, places = np.unique(candidates, return_inverse=True)
        parent_roles = structure.upward[distinct] @ self.pool.roles.above
        features = {
            "guess": chance,
            "closeness": self.closeness[rows],
            "log_guess": np.log(chance + 1e-4) / 4,
            "no_parent": guess.none[:, None],
            "log_siblings": np.log1p(siblings),
            "has_siblings": siblings.clip(max=1),
            "sibling_share": siblings / size * 4,
            "mean_sibling_cosine": 2 * (likeness - mine) / (siblings + 0.2),
            "sibling_centroid_cosine": 2 * (likeness - mine) / np.sqrt(spread.clip(min=0) + 0.1),
            "nearest_sibling_cosine": 2 * _nearest_child(found, edges),
            "parent_of_neighbours": 2 * at(votes, candidates),
            "grandparent_of_neighbours": 2 * at(votes @ edges, candidates),
            "nearest_cosine": 2 * found.similarity[:, :1],
            "is_grandparent": at(own @ edges, candidates),
            "is_sibling": _same_parent(own, edges, candidates),
            "is_a_its_parent": dots(self.queries.roles.below[rows], parent_roles, places) / 4,
            "log_list_size": np.full((1, 1), np.log(size) / 2 - 2),
            **{f"candidate_{name}": values[candidates] for name, values in structure.features.items()},
        }
        if self.within:
            features |= {
                "is_child": at(structure.reversed_edges[rows], candidates),
                "log_children": np.log1p(structure.children[rows])[:, None],
                **{f"own_{name}": values[rows, None] for name, values in structure.features.items()},
            }
        return features

    def _habits(self, rows: slice, guess: Choices, structure: Structure) -> Features:
        """Where the terms that are worded like each query are."""
        own = guess.probability * (guess.probability > NEGLIGIBLE) if self.within else None
        return self.usage.vote_features(self.queries.wording, rows, guess.candidates, structure.votes, own)

    def _style(self, guess: Choices) -> Features:
        """What kind of list this is: how sure its guesses are, and how often its wording gives a parent away."""
        means = {
            "certainty": guess.probability.max(1),
            "orphans": guess.none,
            "density": self.found.similarity[:, 0],
            "defined": self.queries.wording.gloss.length > 0,
        }
        values = {
            name: means[name] if name in means else (guess.probability * self.pair_feature(name)).sum(1)
            for name in self.usage.style
        }
        return {f"list_{name}": np.full((1, 1), 2 * column.mean() - 1) for name, column in values.items()}

    def rank(self, weights: Arrays, features: Iterable[np.ndarray]) -> Choices:
        valid, candidates = self.found.valid, self.found.candidates
        pairs = zip(blocks(len(valid)), features, strict=True)
        ranked = [rank(weights, block.astype(np.float32), valid[rows], np) for rows, block in pairs]
        probability = softmax(np.concatenate([block.choice for block in ranked]), 1)[:, :-1]
        if ranked[0].relations is None:
            return Choices(candidates, probability)
        relations = expit(np.concatenate([block.relations for block in ranked])) * valid[..., None]
        return Choices(candidates, probability, *np.moveaxis(relations, 2, 0))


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
