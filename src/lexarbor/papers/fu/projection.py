"""Is-a as a linear map Φ from a word's vector x to its hypernym's vector y."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.errors import DataError
from lexarbor.hierarchy.loading import KIND
from lexarbor.hierarchy.metrics import best_threshold
from lexarbor.hierarchy.pairwise import PairwiseScorer
from lexarbor.hierarchy.protocol import TermPair
from lexarbor.hierarchy.retrieval import HUBS, Index, top
from lexarbor.hierarchy.terms import Term
from lexarbor.hierarchy.word_tables import read_arrays
from lexarbor.models import read_config, write_config
from lexarbor.papers.fu.encoded import SOURCE, EncodedWords
from lexarbor.papers.fu.vectors import Vectors, WordVectors, pair_vectors

CLUSTER_CHOICES = ((2, 1), (5, 2), (10, 5), (20, 5), (40, 10))
"""For direct and for indirect pairs. The paper's choice was (20, 5)."""
RIDGE_CHOICES = (0.1, 1.0)
"""The paper has no penalty, but a cluster with fewer pairs than dimensions needs one."""
CANDIDATES = 20
"""For each term of a list that is too long to score every pair."""


def least_squares(x: np.ndarray, y: np.ndarray, ridge: float) -> np.ndarray:
    """Φ* = argmin Σ‖Φx − y‖² + ridge ‖Φ‖², over the rows of x and y."""
    from sklearn.linear_model import ridge_regression

    return np.asarray(ridge_regression(x, y, ridge, check_input=False))


def cluster_offsets(offsets: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """k-means on y − x: each pair's cluster."""
    if (count := min(count, len(np.unique(offsets[:, 0])))) <= 1:
        return np.zeros(len(offsets), int)
    from sklearn.cluster import KMeans

    return np.asarray(KMeans(count, n_init=1, max_iter=40, random_state=seed).fit_predict(offsets))


def nearest_centre(offsets: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The cluster k of a new pair: that whose centre is nearest to y − x."""
    return np.asarray((offsets @ centres.T - (centres**2).sum(1) / 2).argmax(1))


def best_delta(distances: np.ndarray, tuning: Labelled) -> tuple[float, float]:
    """The best F of d < δ, and that δ. Φ must not have been fitted to these pairs, or δ comes out far too small."""
    if np.isnan(distances).all():
        raise DataError("no development pair has a vector for both of its words")
    f, threshold = best_threshold(-distances, np.array(list(tuning.values())))
    beyond = distances[distances > -threshold]
    return f, float(beyond.min() - threshold) / 2 if len(beyond) else 1e-6 - threshold


@dataclass(frozen=True)
class Projection(PairwiseScorer):
    """y is a hypernym of x if ‖Φₖx − y‖² < δ.

    One cluster makes the uniform projection. With no `maps` it is the plain offset method: Φₖx is x + centre k.
    """

    vectors: Vectors
    centres: np.ndarray
    maps: np.ndarray | None
    delta: float = 1.0

    def _project(self, x: np.ndarray, cluster: int) -> np.ndarray:
        return np.asarray(x + self.centres[cluster] if self.maps is None else x @ self.maps[cluster].T)

    def distance(self, pairs: Iterable[Pair]) -> np.ndarray:
        """d(Φₖx, y) = ‖Φₖx − y‖², or NaN where a word has no vector."""
        covered, x, y = pair_vectors(self.vectors, list(pairs))
        cluster = nearest_centre(y - x, self.centres)
        result, places = np.full(len(covered), np.nan), np.flatnonzero(covered)
        for k in np.unique(cluster):
            result[places[cluster == k]] = ((self._project(x[cluster == k], k) - y[cluster == k]) ** 2).sum(1)
        return result

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        return self.delta / (self.delta + self.distance((x.name, y.name) for x, y in pairs))

    def retrieve(self, terms: Sequence[Term]) -> np.ndarray:
        """The terms nearest to any of each term's projections."""
        rows, matrix = self.vectors.lookup([term.name for term in terms])
        known, result = np.flatnonzero(rows >= 0), np.zeros((len(terms), CANDIDATES), int)
        if len(known):
            x = matrix[rows[known]]
            for block, pool in Index(x, np.argsort(rows[known])[:HUBS]).blocks(x):  # a file has frequent words first
                nearness = np.full((len(block), len(pool)), -np.inf, np.float32)
                for image in (self._project(x[block], k) for k in range(len(self.centres))):
                    np.maximum(nearness, image @ x[pool].T - (image**2).sum(1, keepdims=True) / 2, out=nearness)
                result[known[block], : min(CANDIDATES, len(pool))] = known[pool[top(nearness, CANDIDATES)]]
        return result

    def save(self, folder: Path) -> None:
        arrays, config = self.vectors.save(folder)
        arrays |= {} if self.maps is None else {"maps": self.maps}
        np.savez(folder / "projection.npz", centres=self.centres, delta=self.delta, allow_pickle=False, **arrays)
        write_config(folder, KIND, {"method": "projection"} | config)

    @classmethod
    def load(cls, folder: Path) -> "Projection":
        arrays, source = read_arrays(folder / "projection.npz"), read_config(folder).get("encoder")
        if source not in (None, SOURCE):
            raise DataError(f"{folder} was fitted to the vectors of {source}, which are not bundled; train it again")
        try:
            vectors = EncodedWords(arrays["mean"], arrays["axes"]) if source else WordVectors.load(folder, arrays)
            return cls(vectors, arrays["centres"], arrays.get("maps"), float(arrays["delta"]))
        except (OSError, ValueError, KeyError) as error:
            raise DataError(f"{folder}: a damaged model ({error})") from error


def fit(vectors: Vectors, kinds: Sequence[Sequence[Pair]], counts: Sequence[int], seed: int = 0) -> list[Projection]:
    """A Φₖ for each cluster, once for each ridge. `kinds` of pairs are clustered apart, into their `counts`."""
    clusters = []
    for pairs, count in zip(kinds, counts, strict=True):
        _, x, y = pair_vectors(vectors, pairs)
        cluster = cluster_offsets(y - x, count, seed)
        clusters += [(x[cluster == k], y[cluster == k]) for k in np.unique(cluster)]
    if not clusters:
        raise DataError("no training pair has a vector for both of its words")
    centres = np.array([(y - x).mean(0) for x, y in clusters])
    return [
        Projection(vectors, centres, np.array([least_squares(x, y, ridge) for x, y in clusters]))
        for ridge in RIDGE_CHOICES
    ]


def uniform(vectors: Vectors, direct: Sequence[Pair], indirect: Sequence[Pair] = ()) -> list[Projection]:
    return fit(vectors, [[*direct, *indirect]], [1])


def piecewise(
    vectors: Vectors, direct: Sequence[Pair], indirect: Sequence[Pair] = (), seed: int = 0
) -> list[Projection]:
    """The projections for every choice of the numbers of clusters."""
    return [one for counts in CLUSTER_CHOICES for one in fit(vectors, [direct, indirect], counts, seed)]


def best(projections: Iterable[Projection], tuning: Labelled) -> Projection:
    """The projection of the highest F on `tuning`, with its δ."""
    found = ((*best_delta(one.distance(tuning), tuning), one) for one in projections)
    _, delta, chosen = max(found, key=lambda option: option[0])
    return replace(chosen, delta=delta)
