"""Is-a as a linear map between word vectors (Fu et al. 2014)."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.errors import DataError
from lexarbor.hierarchy.embedding import read_arrays
from lexarbor.hierarchy.metrics import best_threshold
from lexarbor.hierarchy.pairwise import PairwiseScorer
from lexarbor.hierarchy.protocol import TermPair
from lexarbor.hierarchy.retrieval import Index, top
from lexarbor.hierarchy.terms import Term
from lexarbor.models import write_config
from lexarbor.papers.fu.vectors import WordVectors

CLUSTER_CHOICES = ((2, 1), (5, 2), (10, 5), (20, 5), (40, 10))
"""For direct and for indirect pairs. The paper's choice was (20, 5)."""
RIDGE = 0.1


def least_squares(x: np.ndarray, y: np.ndarray, ridge: float = RIDGE) -> np.ndarray:
    """The Φ that minimises Σ‖Φx − y‖². A little ridge settles it where pairs are fewer than dimensions."""
    return np.linalg.solve(x.T @ x + ridge * np.eye(x.shape[1], dtype=x.dtype), x.T @ y).T


def cluster_offsets(offsets: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """k-means on y − x: each pair's cluster."""
    if (count := min(count, len(np.unique(offsets[:, 0])))) == 1:
        return np.zeros(len(offsets), int)
    from sklearn.cluster import KMeans

    return np.asarray(KMeans(count, n_init=1, max_iter=40, random_state=seed).fit_predict(offsets))


@dataclass(frozen=True)
class Projection(PairwiseScorer):
    """y is a hypernym of x if ‖Φₖx − y‖² < δ, where k is the cluster whose centre is nearest to y − x.

    One cluster makes the uniform projection. With no `maps` it is the plain offset method: Φₖx is x + centre k.
    """

    vectors: WordVectors
    centres: np.ndarray
    maps: np.ndarray | None
    delta: float = 1.0

    @classmethod
    def fit(
        cls, vectors: WordVectors, kinds: Sequence[Sequence[Pair]], clusters: Sequence[int], seed: int = 0
    ) -> "Projection":
        """`kinds` are the direct and the indirect pairs, which are clustered apart."""
        centres, maps = [], []
        for pairs, count in zip(kinds, clusters, strict=True):
            _, x, y = vectors.pairs(pairs)
            cluster = cluster_offsets(y - x, count, seed) if len(x) else np.zeros(0, int)
            for members in (cluster == k for k in np.unique(cluster)):
                centres.append((y - x)[members].mean(0))
                maps.append(least_squares(x[members], y[members]))
        if not centres:
            raise DataError("no training pair has a vector for both of its words")
        return cls(vectors, np.array(centres), np.array(maps))

    def _project(self, x: np.ndarray, cluster: int) -> np.ndarray:
        return np.asarray(x + self.centres[cluster] if self.maps is None else x @ self.maps[cluster].T)

    def distance(self, pairs: Sequence[Pair]) -> np.ndarray:
        """‖Φₖx − y‖², or NaN."""
        covered, x, y = self.vectors.pairs(pairs)
        cluster = ((y - x) @ self.centres.T - (self.centres**2).sum(1) / 2).argmax(1)
        result, places = np.full(len(pairs), np.nan), np.flatnonzero(covered)
        for k in np.unique(cluster):
            result[places[cluster == k]] = ((self._project(x[cluster == k], k) - y[cluster == k]) ** 2).sum(1)
        return result

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        return self.delta / (self.delta + self.distance([(x.name, y.name) for x, y in pairs]))

    def tuned(self, development: Labelled) -> tuple[float, "Projection"]:
        """The best F on `development`, and this projection with the δ that gives it."""
        distances = self.distance(list(development))
        if np.isnan(distances).all():
            raise DataError("no development pair has a vector for both of its words")
        f, threshold = best_threshold(-distances, np.array(list(development.values())))
        beyond = distances[distances > -threshold]
        return f, replace(self, delta=float(beyond.min() - threshold) / 2 if len(beyond) else 1e-6 - threshold)

    def retrieve(self, terms: Sequence[Term], count: int = 20) -> np.ndarray:
        """The terms nearest to any of each term's projections."""
        rows = self.vectors.rows([term.name for term in terms])
        known, result = np.flatnonzero(rows >= 0), np.zeros((len(terms), count), int)
        if len(known):
            x = self.vectors.matrix[rows[known]]
            for block, pool in Index(x, np.argsort(rows[known])[:600]).blocks(x):  # frequent words come first
                nearness = np.full((len(block), len(pool)), -np.inf, np.float32)
                for image in (self._project(x[block], k) for k in range(len(self.centres))):
                    np.maximum(nearness, image @ x[pool].T - (image**2).sum(1, keepdims=True) / 2, out=nearness)
                result[known[block], : min(count, len(pool))] = known[pool[top(nearness, count)]]
        return result

    def save(self, folder: Path) -> None:
        maps = {} if self.maps is None else {"maps": self.maps}
        np.savez(folder / "projection.npz", vectors=self.vectors.matrix, centres=self.centres, delta=self.delta, **maps)  # type: ignore[arg-type]
        (folder / "words.json").write_text(json.dumps(self.vectors.words, ensure_ascii=False), encoding="utf-8")
        write_config(folder, "hierarchy", {"method": "projection"})

    @classmethod
    def load(cls, folder: Path) -> "Projection":
        arrays = read_arrays(folder / "projection.npz")
        try:
            vectors = WordVectors(json.loads((folder / "words.json").read_text(encoding="utf-8")), arrays["vectors"])
            return cls(vectors, arrays["centres"], arrays.get("maps"), float(arrays["delta"]))
        except (OSError, ValueError, KeyError) as error:
            raise DataError(f"{folder}: a damaged model ({error})") from error


def piecewise(
    vectors: WordVectors, direct: Sequence[Pair], indirect: Sequence[Pair], seed: int = 0
) -> list[Projection]:
    """A projection for each choice of the numbers of clusters."""
    return [Projection.fit(vectors, [direct, indirect], counts, seed) for counts in CLUSTER_CHOICES]


def uniform(vectors: WordVectors, direct: Sequence[Pair], indirect: Sequence[Pair]) -> Projection:
    return Projection.fit(vectors, [[*direct, *indirect]], [1])


def best(projections: Sequence[Projection], development: Labelled) -> Projection:
    """The clusters and δ of the highest F on `development`."""
    return max((projection.tuned(development) for projection in projections), key=lambda found: found[0])[1]
