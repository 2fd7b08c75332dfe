"""Vectors in which synonyms lie together, where those of `space` put words of one topic together."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import norm

from lexarbor.senses.arrays import unit
from lexarbor.senses.corpus import Text, piece_matrix
from lexarbor.senses.space import neighbour_counts, ppmi, reduced

PIVOT_DIMENSIONS = 200
SLOT_DIMENSIONS, SLOT_WEIGHT = 100, 0.7
STEM_SHARE = 0.3
"""Of their links, which the forms of one word lend each other."""


def _profiles(counts: sparse.csr_array) -> sparse.csr_array:
    """Unit rows, of what is both frequent and surprising."""
    weighted = ppmi(counts.copy()).multiply(counts.sqrt()).tocsr()
    return (sparse.diags_array(1 / norm(weighted, axis=1).clip(1e-6)) @ weighted).astype(np.float32)


def synonym_space(linked: sparse.csr_array, source: Text, target: Text, seed: int) -> np.ndarray:
    """A row a target word, by the source words that it translates and by the slots that it fills.

    "Defeat" and "beat" translate the same words (Bannard and Callison-Burch 2005), or words that share a character.
    """
    rng, (sources, targets) = np.random.default_rng(seed), linked.shape
    words, stems = linked.sqrt().T.tocsr(), piece_matrix(target.words[:targets])
    words = (words + STEM_SHARE * stems @ (stems.T @ words)).tocsr()
    both = sparse.hstack([_profiles(words), _profiles(words @ piece_matrix(source.words[:sources]))], format="csr")
    trust = sparse.diags_array(np.log1p(target.counts[:targets], dtype=np.float32))
    pivots = reduced((trust @ both).tocsr(), PIVOT_DIMENSIONS, 0.5, rng)
    slots = reduced(ppmi(neighbour_counts(target, targets, reach=2)), SLOT_DIMENSIONS, 0.25, rng)
    return unit(np.hstack([pivots, SLOT_WEIGHT * slots]))
