"""A few candidate parents for each term, in time that grows in step with the list."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lexarbor.hierarchy.networks import MASKED, unit
from lexarbor.hierarchy.nodes import Nodes
from lexarbor.hierarchy.usage import Usage
from lexarbor.hierarchy.word_tables import find
from lexarbor.hierarchy.wording import Texts

BY_SCORE, BY_NEIGHBOUR, BY_NAME, BY_GLOSS, BROADEST = 12, 4, 2, 3, 3
"""How many candidates come from each source that `retrieve` names."""
NEIGHBOURS = 8
"""How many similar terms vote for their own parents."""
HEAD_MERIT, LATER_PHRASE_COST, UNIT_MERIT = 3, 4.0, 0.5
"""Among the terms that a text names, an earlier phrase counts most, then being its head, then a longer name."""
EXACT = 4000
"""The most terms that any term is compared with. Longer lists are searched by cluster."""
CLUSTER, HUBS = 200, 600
"""The mean size of a cluster, and how many of the most general terms every query is compared with."""
KMEANS_ROUNDS, KMEANS_STRIDE = 5, 4
"""Rough clusters are enough, since a query searches many: a few rounds, on one term in four."""
ROWS, QUERIES = 4096, 512
"""Rows a step, which bounds memory."""


def top(scores: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` highest scores, the highest first."""
    count = min(count, scores.shape[1])
    best = np.argpartition(scores, -count, axis=1)[:, -count:]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1), 1, kind="stable"), 1)


def _nearest(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.concatenate([(vectors[i : i + ROWS] @ centres.T).argmax(1) for i in range(0, len(vectors), ROWS)])


class Index:
    """Spherical k-means over `vectors`. A query searches the clusters nearest to its own, and the `hubs`."""

    def __init__(self, vectors: np.ndarray, hubs: np.ndarray) -> None:
        self.centres, self.hubs, self.size = vectors[:1], hubs, len(vectors)
        if self.size > EXACT:
            shuffled = np.random.default_rng(0).permutation(self.size)
            sample = vectors[shuffled[: self.size // KMEANS_STRIDE]]
            self.centres = vectors[shuffled[: self.size // CLUSTER]]
            for _ in range(KMEANS_ROUNDS):
                places = (_nearest(sample, self.centres), np.arange(len(sample)))
                members = csr_array((np.ones(len(sample), np.float32), places), (len(self.centres), len(sample)))
                self.centres = unit(members @ sample + 1e-3 * self.centres)
        self.members = self._split(vectors)

    def _split(self, vectors: np.ndarray) -> list[np.ndarray]:
        cluster = _nearest(vectors, self.centres)
        return np.split(cluster.argsort(kind="stable"), np.bincount(cluster, minlength=len(self.centres)).cumsum()[:-1])

    def blocks(self, queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rows of `queries`, each time with the indexed rows to compare them with."""
        for centre, rows in zip(self.centres, self._split(queries), strict=True):
            if not len(rows):
                continue
            pool = np.arange(self.size)
            if self.size > EXACT:
                near = np.concatenate([self.members[i] for i in np.argsort(-self.centres @ centre)])
                pool = np.union1d(near[: EXACT - len(self.hubs)], self.hubs)
            for start in range(0, len(rows), QUERIES):
                yield rows[start : start + QUERIES], pool


def index_of(pool: Nodes, generality: np.ndarray) -> Index:
    """The hubs are the most general terms, which may lie far from their children."""
    return Index(pool.vectors, np.argsort(-generality, kind="stable")[:HUBS])


class Topic:
    """What all the terms of a pool have in common."""

    def __init__(self, queries: Nodes, pool: Nodes) -> None:
        centre = pool.vectors.mean(0)
        self.own, self.other, self.common = queries.vectors @ centre, pool.vectors @ centre, centre @ centre

    def closeness(self, cosines: np.ndarray, rows: np.ndarray | slice, columns: np.ndarray) -> np.ndarray:
        """Twice the cosine that is left once the topic is taken out."""
        own, other = self.own[rows, None], self.other[columns]
        lengths = ((1 - 2 * own + self.common) * (1 - 2 * other + self.common)).clip(min=1e-3) ** 0.5
        return np.asarray(2 * (cosines - own - other + self.common) / lengths)


@dataclass(frozen=True)
class Retrieved:
    candidates: np.ndarray
    valid: np.ndarray
    """False in a slot that is empty, repeats another, or holds the term itself."""
    neighbours: np.ndarray
    similarity: np.ndarray
    """The cosine with each neighbour, the highest first."""


def _named(texts: Texts, pool: Nodes, count: int, itself: np.ndarray) -> np.ndarray:
    """The first `count` terms of `pool` that each text names."""
    order = pool.wording.key.argsort(kind="stable")
    keys, parts = pool.wording.key[order], []
    for start in range(0, len(itself), ROWS):
        rows = slice(start, start + ROWS)
        grams = texts.grams[rows]
        places, found = find(keys, grams)
        terms = np.where(found & (grams != 0), order[places], -1)
        terms[terms == itself[rows, None, None]] = -1
        place = HEAD_MERIT * texts.final[rows] - LATER_PHRASE_COST * texts.phrase[rows]
        merit = place[:, None] + UNIT_MERIT * np.arange(grams.shape[1])[:, None]
        best = top(np.where(terms >= 0, merit, MASKED).reshape(len(grams), -1), count)
        parts.append(np.take_along_axis(terms.reshape(len(grams), -1), best, 1))
    return np.concatenate(parts)


def retrieve(queries: Nodes, pool: Nodes, index: Index, usage: Usage, parents: np.ndarray | None = None) -> Retrieved:
    """Candidates by score, by wording, as the parents of similar terms, and the broadest terms of all.

    `parents` gives a parent of each term of `pool`. Without it, `queries` is `pool`, and best guesses are used.
    """
    itself = np.arange(len(queries)) if parents is None else np.full(len(queries), -1)
    scored = np.zeros((len(queries), min(BY_SCORE, len(pool))), int)
    neighbours = np.zeros((len(queries), min(NEIGHBOURS, len(pool))), int)
    similarity = np.zeros(neighbours.shape, np.float32)
    topic = Topic(queries, pool)
    for rows, columns in index.blocks(queries.vectors):
        logits = queries.roles.child[rows] @ pool.roles.parent[columns].T
        cosines = queries.vectors[rows] @ pool.vectors[columns].T
        if usage.topic_weight:
            logits += usage.topic_weight * topic.closeness(cosines, rows, columns)
        places, found = find(columns, itself[rows])
        logits[found, places[found]], cosines[found, places[found]] = MASKED, -1
        scored[rows], best = columns[top(logits, BY_SCORE)], top(cosines, NEIGHBOURS)
        neighbours[rows], similarity[rows] = columns[best], np.take_along_axis(cosines, best, 1)
    named = [_named(queries.wording.name, pool, BY_NAME, itself), _named(queries.wording.gloss, pool, BY_GLOSS, itself)]
    named += usage.candidates(queries.wording, itself, parents)
    borrowed = (scored[:, 0] if parents is None else parents)[neighbours[:, :BY_NEIGHBOUR]]
    broadest = np.tile(index.hubs[:BROADEST], (len(queries), 1))
    # Sorted, so that repeats are neighbours; then the empty slots go last, and columns of only those are dropped.
    candidates = np.sort(np.concatenate([scored, *named, borrowed, broadest], 1), 1)
    valid = (candidates >= 0) & (candidates != itself[:, None]) & (np.diff(candidates, axis=1, prepend=-1) != 0)
    order = np.argsort(~valid, 1, kind="stable")[:, : max(1, valid.sum(1).max())]
    return Retrieved(
        np.take_along_axis(candidates, order, 1).clip(min=0),
        np.take_along_axis(valid, order, 1),
        neighbours,
        similarity,
    )
