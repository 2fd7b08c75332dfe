"""Senses as clusters of a word's translations, as published. `senses.induction` has the default, which adds to it."""

import warnings

import numpy as np
from scipy import sparse
from scipy.spatial.distance import squareform

from lexarbor.senses.corpus import Text
from lexarbor.senses.induction import Inventory, by_frequency, inventory_of, of_words
from lexarbor.senses.options import Options
from lexarbor.senses.space import Space

DAMPING = 0.7
"""Above scikit-learn's 0.5, at which messages among a few items often oscillate."""


def likely_translations(linked: sparse.csr_array, threshold: float) -> sparse.csr_array:
    """The link counts of the pairs with p(target | source) and p(source | target) both at least `threshold`."""
    pairs = linked.tocoo()
    forward, backward = pairs.data / linked.sum(axis=1)[pairs.row], pairs.data / linked.sum(axis=0)[pairs.col]
    kept = (forward >= threshold) & (backward >= threshold)
    return sparse.csr_array((pairs.data[kept], (pairs.row[kept], pairs.col[kept])), shape=linked.shape)


def affinity_clusters(vectors: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are exemplars, and each row's cluster. Every preference is the median cosine of two rows.

    So two rows alone are always one cluster, as are rows on which the messages find no exemplar.
    """
    from sklearn.cluster import affinity_propagation

    cosines = (vectors @ vectors.T).astype(np.float64)
    preference = np.median(squareform(cosines, checks=False))
    with warnings.catch_warnings(action="ignore"):
        exemplars, labels = affinity_propagation(cosines, preference=preference, damping=DAMPING, random_state=seed)
    return (np.asarray(exemplars), labels) if len(exemplars) else (np.zeros(1, int), np.zeros(len(vectors), int))


def induce(linked: sparse.csr_array, source: Text, target: Text, space: Space, options: Options) -> Inventory:
    """Each cluster is a sense, and its exemplar stands for it when a translation that was not kept is projected."""
    kept = of_words(likely_translations(linked, options.threshold), source, target)
    sense, is_exemplar = np.zeros(kept.nnz, dtype=np.int64), np.ones(kept.nnz, dtype=bool)
    for word in np.flatnonzero(np.diff(kept.indptr) > 1).tolist():
        span = slice(kept.indptr[word], kept.indptr[word + 1])
        vectors = space.target[kept.indices[span]]
        exemplars, labels = affinity_clusters(vectors, options.seed)
        sense[span] = by_frequency(labels, kept.data[span], vectors @ space.source[word])
        is_exemplar[span] = np.isin(np.arange(len(labels)), exemplars)
    return inventory_of(kept, sense, is_exemplar, space)
