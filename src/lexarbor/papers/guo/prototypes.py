"""The multi-prototype baseline (Huang et al. 2012): the same number of vectors for every frequent word."""

import numpy as np
from scipy.cluster.vq import kmeans, vq

from lexarbor.senses.arrays import starts_of
from lexarbor.senses.context import ContextFeatures
from lexarbor.senses.corpus import Text, first_rows
from lexarbor.senses.vectors import Tagging

LEAST_USES, SAMPLED_USES = 20, 30
"""For each prototype: a word with fewer uses keeps one vector, and k-means is fitted to a sample."""
CHUNK = 50_000


def prototypes(source: Text, context: ContextFeatures, each: int, seed: int) -> Tagging:
    """Every frequent word's uses in `each` groups, by k-means on the mean vector of the words around them."""
    rng, counts = np.random.default_rng(seed), source.counts[: len(context.topic) - 1]
    starts = starts_of(np.where(counts >= LEAST_USES * each, each, 1))
    rows = first_rows(source, starts)
    uses = np.split(source.tokens.argsort(kind="stable"), source.counts.cumsum())

    def topics(tokens: np.ndarray) -> np.ndarray:
        return context.read(source.tokens, source.starts, tokens)[0][:, : context.topic.shape[1]]

    for word in np.flatnonzero(np.diff(starts) > 1):
        centres, _ = kmeans(topics(rng.permutation(uses[word])[: SAMPLED_USES * each]), each, iter=1, rng=rng)
        for tokens in np.array_split(uses[word], counts[word] // CHUNK + 1):
            rows[tokens] += vq(topics(tokens), centres)[0]
    return Tagging(starts, rows)
