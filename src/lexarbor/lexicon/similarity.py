"""How alike two trees are, and an index that asks it of every tree at once.

A tree is a weighted set of nodes, each a label in a slot (the head, or a role). With `alike` for two labels,

    k(t, u) = Σ_i Σ_j w_i w_j · alike(label_i, label_j) · (1 if slot_i = slot_j else OTHER_SLOT)

and the similarity is k(t, u) / √(k(t, t) k(u, u)). It is linear in each tree, so a query is one sparse product.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from lexarbor.sememes.taxonomy import ALPHA, Taxonomy
from lexarbor.sememes.tree import PLACEHOLDERS, Tree

DECAY = 0.7
"""A node's weight, as a share of its parent's."""
OTHER_SLOT = 0.7
SHARPNESS = 2
"""The power of the cosine of two sememes' vectors, which keeps distant ones near 0."""
MAX_NODES = 100


@dataclass(frozen=True)
class Nodes:
    """The nodes of one or more trees, as parallel arrays."""

    labels: np.ndarray
    slots: np.ndarray
    weights: np.ndarray

    def __getitem__(self, at: object) -> "Nodes":
        return Nodes(*(array[at] for array in (self.labels, self.slots, self.weights)))  # type: ignore[call-overload]


class TreeSimilarity:
    """`alike` is a matrix over `labels`, from 0 to 1. Any other label is like itself alone."""

    def __init__(
        self, labels: Sequence[str], alike: np.ndarray, decay: float = DECAY, other_slot: float = OTHER_SLOT
    ) -> None:
        self.decay, self.other_slot = decay, other_slot
        self._alike = np.asarray(alike, np.float32)
        self._labels = defaultdict(count(len(labels)).__next__, zip(labels, count(), strict=False))
        self._slots: dict[str, int] = defaultdict(count().__next__)

    @classmethod
    def from_vectors(cls, labels: Sequence[str], vectors: np.ndarray, sharpness: float = SHARPNESS) -> "TreeSimilarity":
        vectors = vectors - vectors.mean(0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
        alike = vectors @ vectors.T
        return cls(labels, np.power(alike.clip(0, 1, out=alike), sharpness, out=alike))

    @classmethod
    def from_taxonomy(cls, taxonomy: Taxonomy) -> "TreeSimilarity":
        """`Taxonomy.similarity` for all pairs, from how many ancestors each pair shares."""
        places = {label: place for place, label in enumerate(taxonomy.parents)}
        above = np.zeros((len(places), len(places)), np.float32)
        for label, place in places.items():
            above[place, [places[ancestor] for ancestor in taxonomy.ancestors(label)]] = 1
        shared, depths = above @ above.T, above.sum(1)
        return cls(list(places), (shared > 0) * ALPHA / (ALPHA + depths[:, None] + depths - 2 * shared))

    def __call__(self, one: Tree, other: Tree) -> float:
        return float(self.matrix([one, other])[0, 1])

    def matrix(self, trees: Sequence[Tree]) -> np.ndarray:
        """The similarity of each tree to each."""
        nodes, sizes = self.nodes(trees)
        starts = np.cumsum([0, *sizes[:-1]])
        sums = np.add.reduceat(np.add.reduceat(self.terms(nodes[:, None], nodes), starts), starts, axis=1)
        return np.minimum(1, sums / np.sqrt(np.outer(sums.diagonal(), sums.diagonal())))

    def nodes(self, trees: Iterable[Tree]) -> tuple[Nodes, list[int]]:
        """The nodes of all the trees, and how many each has."""
        found: list[tuple[int, int, float]] = []
        sizes = []
        for tree in trees:
            before = len(found)
            found += islice(self._walk(tree, tree.head, "", 1.0), MAX_NODES)
            sizes.append(len(found) - before)
        table = np.array(found).reshape(-1, 3)
        return Nodes(table[:, 0].astype(np.intp), table[:, 1].astype(np.intp), table[:, 2]), sizes

    def _walk(self, node: Tree, above: str, slot: str, weight: float) -> Iterator[tuple[int, int, float]]:
        if node.head in PLACEHOLDERS:  # `teach:agent={~}` says how the sense takes part in teaching
            yield self._labels[above], self._slots[node.head + slot], weight
        else:
            yield self._labels[node.head], self._slots[slot], weight
        for child in node.children:
            yield from self._walk(child, node.head, f"{child.role}=", weight * self.decay)

    def terms(self, one: Nodes, other: Nodes) -> np.ndarray:
        """The terms of k, for nodes paired by broadcasting."""
        last = len(self._alike) - 1
        known = np.maximum(one.labels, other.labels) <= last
        alike = self._alike[np.minimum(one.labels, last), np.minimum(other.labels, last)] * known
        alike[one.labels == other.labels] = 1
        return alike * np.where(one.slots == other.slots, 1, self.other_slot) * one.weights * other.weights


class TreeIndex:
    """Trees, scored against a query all at once with the values that `similarity` gives pair by pair."""

    def __init__(self, similarity: TreeSimilarity) -> None:
        self.similarity = similarity
        self._keys, self._weights = np.zeros(0, np.intp), np.zeros(0)
        self._sizes: list[int] = []
        self.add([])

    def add(self, trees: Iterable[Tree]) -> None:
        nodes, sizes = self.similarity.nodes(trees)
        owner, own = np.repeat(np.arange(len(sizes)), sizes), np.zeros(len(sizes))
        for gap in range(max(sizes, default=0)):  # the pairs of nodes that lie `gap` apart in one tree
            first = np.flatnonzero(owner[: len(owner) - gap] == owner[gap:])
            terms = self.similarity.terms(nodes[first], nodes[first + gap])
            own += np.bincount(owner[first], terms, len(sizes)) * (2 if gap else 1)
        self._keys = np.concatenate([self._keys, nodes.labels << 32 | nodes.slots])
        self._weights = np.concatenate([self._weights, nodes.weights / np.sqrt(own)[owner]])
        self._sizes += sizes
        self._owner = np.repeat(np.arange(len(self._sizes)), self._sizes)
        kinds, self._kind = np.unique(self._keys, return_inverse=True)  # a kind is a label in a slot
        self._kinds = Nodes(kinds >> 32, kinds & 0xFFFFFFFF, np.ones(len(kinds)))

    def scores(self, tree: Tree) -> np.ndarray:
        nodes, _ = self.similarity.nodes([tree])
        own = self.similarity.terms(nodes[:, None], nodes).sum()
        by_kind = self.similarity.terms(nodes[:, None], self._kinds).sum(0) / np.sqrt(own)
        return np.minimum(1, np.bincount(self._owner, by_kind[self._kind] * self._weights))


def best_first(scores: np.ndarray) -> Iterator[int]:
    """Positions by falling score, then rising position, sorting only as many as are asked for."""
    ceiling, size = np.inf, 32
    while ceiling > -np.inf:
        floor = np.partition(scores, -size)[-size] if size < len(scores) else -np.inf
        band = np.flatnonzero((scores >= floor) & (scores < ceiling))
        yield from band[np.argsort(-scores[band], kind="stable")].tolist()
        ceiling, size = floor, size * 8
